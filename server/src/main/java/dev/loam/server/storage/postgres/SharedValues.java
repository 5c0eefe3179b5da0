package dev.loam.server.storage.postgres;

import dev.loam.server.storage.StorageException;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;

/** Named texts that all servers share. Thread-safe. */
public final class SharedValues {
    private static final String INSERT =
            "INSERT INTO loam_setting SELECT * FROM unnest(?::text[], ?::text[]) ON CONFLICT ";

    private final Database database;

    public SharedValues(Database database) {
        this.database = database;
    }

    public Map<String, String> all() throws StorageException {
        Map<String, String> values = new HashMap<>();
        database.run(
                Sql.of("SELECT name, value FROM loam_setting"),
                row -> values.put(row.getString(1), row.getString(2)) == null);
        return values;
    }

    /** Stores those that have no value yet. Of servers that offer the same names at once, one gives them all. */
    public void offer(SortedMap<String, String> values) throws StorageException {
        store(INSERT + "DO NOTHING", values);
    }

    public void replace(SortedMap<String, String> values) throws StorageException {
        store(INSERT + "(name) DO UPDATE SET value = excluded.value", values);
    }

    private void store(String text, SortedMap<String, String> values) throws StorageException {
        database.run(Sql.of(
                text, values.keySet().toArray(String[]::new), values.values().toArray(String[]::new)));
    }
}
