package dev.loam.server.storage.postgres;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A statement and its parameters. */
record Sql(String text, List<Object> parameters) {
    private static final String LOCK_NOT_AVAILABLE = "55P03";

    /**
     * A server that is paused or cut off before the last bytes of a statement have left it keeps that statement's
     * locks, and no time-out of PostgreSQL's covers that state. Nothing else makes Loam hold a lock while it is waited
     * for. Ending the session rolls the statement back.
     */
    private static final Sql END_STUCK_SESSIONS = of("""
            SELECT pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE datname = current_database() AND usename = session_user AND application_name = 'loam'
              AND backend_xid IS NOT NULL AND wait_event_type = 'Client'
              AND xact_start < clock_timestamp() - interval '1 second'""");

    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    static Sql of(String text, Object... parameters) {
        return new Sql(text, List.of(parameters));
    }

    /** Returns once the statement has committed. */
    <T> List<T> run(Connection connection, Row<T> reader) throws SQLException {
        try {
            return runOnce(connection, reader);
        } catch (SQLException e) {
            if (!LOCK_NOT_AVAILABLE.equals(e.getSQLState())) {
                throw e;
            }
            END_STUCK_SESSIONS.runOnce(connection, row -> true);
            return runOnce(connection, reader);
        }
    }

    private <T> List<T> runOnce(Connection connection, Row<T> reader) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(text)) {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setObject(i + 1, parameters.get(i));
            }
            List<T> results = new ArrayList<>();
            if (statement.execute()) {
                try (ResultSet rows = statement.getResultSet()) {
                    while (rows.next()) {
                        results.add(reader.read(rows));
                    }
                }
            }
            return results;
        }
    }

    /** Leaves out the parameters, among which are secrets. */
    @Override
    public String toString() {
        return text;
    }
}
