package dev.loam.server.storage.postgres;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.loam.server.config.ConfigException;
import dev.loam.server.config.ServerConfig;
import dev.loam.server.storage.CorruptionException;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.UnreachableException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The connections to one database. Thread-safe. */
public final class Database implements AutoCloseable {
    /** The longest wait for an answer. */
    public static final Duration PATIENCE = Duration.ofMinutes(1);

    private static final Logger LOG = LoggerFactory.getLogger(Database.class);
    private static final int CONNECT_SECONDS = 5;

    /**
     * A commit must wait for the disk, whatever the database's default is or becomes; a setting that also waits for standbys is
     * kept. Every query goes by primary key, and a plan made while a table was empty must still be right when it is full.
     */
    private static final String SESSION = """
            SELECT set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false);
            SET application_name = 'loam';
            SET default_transaction_isolation = 'read committed';
            SET lock_timeout = '1s';
            SET statement_timeout = '50s';
            SET idle_session_timeout = 0;
            SET plan_cache_mode = force_generic_plan;
            SET enable_seqscan = off;
            SET enable_bitmapscan = off;
            SET jit = off""";

    private final String url;
    private final PGSimpleDataSource source;
    private final HikariDataSource pool;
    private final Set<Connection> inUse = ConcurrentHashMap.newKeySet();
    private final LongAdder statements = new LongAdder();
    private volatile @Nullable String absence;

    private Database(ServerConfig.Database config, PGSimpleDataSource source) {
        url = config.url();
        this.source = source;
        HikariConfig settings = new HikariConfig();
        settings.setPoolName("loam-database");
        settings.setDataSource(source);
        settings.setConnectionInitSql(SESSION);
        settings.setMaximumPoolSize(config.connections());
        // With a minimum, the pool would back off for seconds in an outage, and be that late to come back.
        settings.setMinimumIdle(0);
        settings.setIdleTimeout(TimeUnit.MINUTES.toMillis(1));
        settings.setConnectionTimeout(TimeUnit.SECONDS.toMillis(CONNECT_SECONDS));
        settings.setValidationTimeout(TimeUnit.SECONDS.toMillis(2));
        settings.setInitializationFailTimeout(-1);
        pool = new HikariDataSource(settings);
    }

    /** Creates the tables that are missing. */
    public static Database open(ServerConfig.Database config) throws StorageException {

        PGSimpleDataSource patient = sourceOf(config);
        patient.setLoginTimeout((int) PATIENCE.toSeconds()); // The first login also loads the driver.
        try (Connection first = connect(patient)) {
            Schema.ensure(first);
            if (Sql.of("SHOW fsync").run(first, row -> row.getString(1)).contains("off")) {
                LOG.warn("The database has fsync off, so a loss of power there can lose acknowledged edits");
            }
        } catch (SQLException e) {
            throw new StorageException("cannot use the database " + config.url() + ": " + describe(e));
        }
        return new Database(config, sourceOf(config));
    }

    /** Why the heartbeat finds the database away, or null if it does not. */
    public @Nullable String absence() {
        return absence;
    }

    /** How many statements have gone through the pool. */
    public long statements() {
        return statements.sum();
    }

    @Override
    public String toString() {
        return url;
    }

    @Override
    public void close() {
        pool.close();
    }

    /** Returns whether the statement gave any row. */
    boolean run(Sql sql) throws StorageException {
        return !run(sql, row -> true).isEmpty();
    }

    <T> List<T> run(Sql sql, Sql.Row<T> reader) throws StorageException {
        return run(sql, reader, PATIENCE);
    }

    <T> List<T> run(Sql sql, Sql.Row<T> reader, Duration patience) throws StorageException {
        String away = absence;
        if (away != null) {
            throw new UnreachableException(away);
        }
        statements.increment();
        try (Connection connection = pool.getConnection()) {
            Connection socket = connection.unwrap(Connection.class);
            inUse.add(socket);
            try {
                socket.setNetworkTimeout(Runnable::run, (int) patience.toMillis());
                return sql.run(connection, reader);
            } finally {
                inUse.remove(socket);
            }
        } catch (SQLException e) {
            throw translate(e);
        }
    }

    /** A connection outside the pool, which its caller closes. */
    Connection connect() throws SQLException {
        return connect(source);
    }

    /** Calls fail at once from now on. Those under way are cut short, since no answer may ever come. */
    void wentAway(SQLException cause) {
        absence = "the database is away: " + describe(cause);
        pool.getHikariPoolMXBean().softEvictConnections();
        for (Connection socket : inUse) {
            try {
                socket.abort(Runnable::run);
            } catch (SQLException e) {
                LOG.debug("A connection could not be aborted: {}", describe(e));
            }
        }
    }

    void cameBack() {
        absence = null;
    }

    private static Connection connect(PGSimpleDataSource source) throws SQLException {
        Connection connection = source.getConnection();
        try (Statement statement = connection.createStatement()) {
            statement.execute(SESSION);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** The driver is never shown the URL's query, since it logs a URL that it dislikes. */
    private static PGSimpleDataSource sourceOf(ServerConfig.Database config) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        try {
            source.setUrl(config.url());
        } catch (IllegalArgumentException e) {
            throw new ConfigException("storage.url has a port or an escape that is not valid: " + config.url());
        }
        source.setConnectTimeout(CONNECT_SECONDS);
        source.setLoginTimeout(CONNECT_SECONDS);
        source.setSocketTimeout((int) PATIENCE.toSeconds());
        source.setTcpKeepAlive(true);
        source.setTargetServerType("primary");
        source.setLogServerErrorDetail(false); // Details quote rows.
        source.setPrepareThreshold(1);
        int number = 1;
        for (Map.Entry<String, String> parameter : config.parameters().entrySet()) {
            PGProperty property = PGProperty.forName(parameter.getKey());
            if (property == null) {
                throw new ConfigException("the driver does not know parameter number " + number
                        + " of storage.url; an & in a password is written %26");
            }
            source.setProperty(property, parameter.getValue());
            number++;
        }
        return source;
    }

    /** The two states are PostgreSQL's for damaged data and a damaged index. */
    private static StorageException translate(SQLException e) {
        return "XX001".equals(e.getSQLState()) || "XX002".equals(e.getSQLState())
                ? new CorruptionException("PostgreSQL found damage: " + describe(e))
                : new UnreachableException("the database failed: " + describe(e));
    }

    /** The pool's own complaint says only that it waited. */
    private static String describe(SQLException e) {
        Throwable cause = e.getCause() instanceof SQLException inner ? inner : e;
        String message = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
        return cause.getCause() instanceof IOException network ? message + " (" + network + ")" : message;
    }
}
