package dev.loam.bench.rig;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

/** A new database on the throw-away server that {@code pg_virtualenv} has put in the environment. */
public record Postgres(String name, long postmaster) {
    /** Totals since an arbitrary start. CPU is that of all the server's processes. */
    public record Work(double cpuSeconds, double transactions, double walBytes) {}

    public static Postgres create(String name) throws IOException {
        BenchFailure.require(
                System.getenv("PGPORT") != null, "there is no database: bench/run needs pg_virtualenv for this");
        BenchFailure.require(query("postgres", "SHOW fsync").equals("on"), "the database has fsync off");
        query("postgres", "CREATE DATABASE " + name);
        return new Postgres(
                name, Long.parseLong(query(name, "SELECT split_part(pg_read_file('postmaster.pid'), chr(10), 1)")));
    }

    /** As variables, which keeps the password out of command lines. */
    public Map<String, String> environment() {
        return Map.of(
                "LOAM_STORAGE_URL", url(name), "LOAM_STORAGE_PASSWORD", requireNonNull(System.getenv("PGPASSWORD")));
    }

    public Work work() throws IOException {
        return new Work(
                cpuSeconds(),
                Double.parseDouble(
                        query("postgres", "SELECT xact_commit FROM pg_stat_database WHERE datname = '" + name + "'")),
                Double.parseDouble(query("postgres", "SELECT pg_current_wal_lsn() - '0/0'")));
    }

    public int connections() throws IOException {
        return Integer.parseInt(
                query("postgres", "SELECT count(*) FROM pg_stat_activity WHERE datname = '" + name + "'"));
    }

    /** The postmaster's own time, that of the children that it has reaped, and that of the living. */
    public double cpuSeconds() throws IOException {
        double seconds = CpuClock.ownSeconds(postmaster) + CpuClock.reapedSeconds(postmaster);
        for (ProcessHandle child :
                ProcessHandle.of(postmaster).orElseThrow().children().toList()) {
            try {
                seconds += CpuClock.ownSeconds(child.pid());
            } catch (IOException ended) {
                // It is counted as reaped from the next reading on.
            }
        }
        return seconds;
    }

    private static String query(String database, String sql) throws IOException {
        try (Connection connection =
                        DriverManager.getConnection(url(database) + "&password=" + System.getenv("PGPASSWORD"));
                Statement statement = connection.createStatement()) {
            ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null;
            return rows != null && rows.next() ? rows.getString(1) : "";
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    private static String url(String database) {
        return "jdbc:postgresql://127.0.0.1:%s/%s?user=%s&sslmode=disable"
                .formatted(System.getenv("PGPORT"), database, System.getenv("PGUSER"));
    }
}
