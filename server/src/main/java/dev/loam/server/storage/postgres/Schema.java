package dev.loam.server.storage.postgres;

import static java.util.Objects.requireNonNull;

import dev.loam.server.storage.Envelope;
import dev.loam.server.storage.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The tables. They are made in the connection's current schema, so the URL's {@code currentSchema} chooses it. */
final class Schema {
    /** Any number would do, so long as all servers use it. */
    private static final long CREATION_LOCK = 0x4C6F616DL;

    private static final Map<String, String> COORDINATION = Map.of(
            "loam_setting",
            "CREATE TABLE IF NOT EXISTS loam_setting (name text PRIMARY KEY, value text NOT NULL)",
            "loam_server",
            """
            CREATE TABLE IF NOT EXISTS loam_server (
              id uuid PRIMARY KEY, folder text NOT NULL, beat_at timestamptz NOT NULL, lease interval NOT NULL,
              profile text NOT NULL) WITH (fillfactor = 20)""",
            "loam_lease",
            """
            CREATE TABLE IF NOT EXISTS loam_lease (
              world text PRIMARY KEY, holder uuid, epoch bigint NOT NULL DEFAULT 0,
              last_write bigint NOT NULL DEFAULT 0) WITH (fillfactor = 20)""",
            "loam_seat",
            """
            CREATE TABLE IF NOT EXISTS loam_seat (
              player bytea PRIMARY KEY, server uuid NOT NULL, turn bigint NOT NULL, world text NOT NULL,
              epoch bigint NOT NULL)""",
            "loam_letter",
            """
            CREATE UNLOGGED TABLE IF NOT EXISTS loam_letter (
              recipient uuid, id uuid, sender uuid NOT NULL, kind text NOT NULL, body bytea NOT NULL,
              sent_at timestamptz NOT NULL DEFAULT now(), PRIMARY KEY (recipient, id))""");

    /** Chunks are compressed already, and one that stays in its row is read with no second look-up. */
    private static final String RECORDS = """
            CREATE TABLE IF NOT EXISTS %1$s (key bytea PRIMARY KEY, value bytea NOT NULL) WITH (toast_tuple_target = 8160);
            ALTER TABLE %1$s ALTER value SET STORAGE EXTERNAL""";

    private Schema() {}

    static String nameOf(Table table) {
        return "loam_" + table.label();
    }

    /** Takes no lock, and needs no right to create, when nothing is missing. */
    static void ensure(Connection connection) throws SQLException {
        Map<String, String> tables = new TreeMap<>(COORDINATION);
        for (Table table : Table.values()) {
            tables.put(nameOf(table), RECORDS.formatted(nameOf(table)));
        }
        Object names = tables.keySet().toArray(String[]::new);
        List<String> missing = Sql.of("SELECT name FROM unnest(?::text[]) name WHERE to_regclass(name) IS NULL", names)
                .run(connection, row -> requireNonNull(tables.get(row.getString(1))));
        if (!missing.isEmpty()) {
            // One transaction, with no pause for the client. Servers that start together take turns.
            try (Statement statement = connection.createStatement()) {
                statement.execute(
                        "DO $$ BEGIN SET LOCAL lock_timeout = 0; PERFORM pg_advisory_xact_lock(%d); %s; END $$"
                                .formatted(CREATION_LOCK, String.join("; ", missing)));
            }
        }
        requireFormat(connection);
    }

    private static void requireFormat(Connection connection) throws SQLException {
        String ours = String.valueOf(Envelope.FORMAT_VERSION);
        Sql.of("INSERT INTO loam_setting VALUES ('format', ?) ON CONFLICT DO NOTHING", ours)
                .run(connection, row -> true);
        String found = Sql.of("SELECT value FROM loam_setting WHERE name = 'format'")
                .run(connection, row -> row.getString(1))
                .get(0);
        if (!found.equals(ours)) {
            throw new SQLException("it has format version %s, but this Loam reads only version %s; use a newer Loam"
                    .formatted(found, ours));
        }
    }
}
