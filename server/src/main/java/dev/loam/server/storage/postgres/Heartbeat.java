package dev.loam.server.storage.postgres;

import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one server on the database's list, reads that list and the leases, and listens for news. It has a thread and a
 * connection of its own, so that no backlog of commits can make a live server look dead. It alone decides whether the
 * database is away.
 */
public final class Heartbeat implements AutoCloseable {
    static final String EVERYONE = "loam";

    private static final Logger LOG = LoggerFactory.getLogger(Heartbeat.class);
    private static final int BEATS_PER_LEASE = 5;
    private static final long MAX_PERIOD_MILLIS = 1000;
    private static final int ANSWER_MILLIS = 4000;

    /** How often the thread looks up from listening, or tries to connect again. */
    private static final int GLANCE_MILLIS = 100;

    private static final String BEAT = """
            INSERT INTO loam_server VALUES (?, ?, clock_timestamp(), ? * interval '1 millisecond', ?)
            ON CONFLICT (id) DO UPDATE SET beat_at = excluded.beat_at, profile = excluded.profile""";

    private static final Sql SURVEY = Sql.of("""
            SELECT 'server', id, profile, (extract(epoch FROM clock_timestamp() - beat_at) * 100
                                           / extract(epoch FROM lease))::bigint,
                   (extract(epoch FROM beat_at) * 1000)::bigint FROM loam_server
            UNION ALL SELECT 'lease', holder, world, epoch, 0 FROM loam_lease""");

    /** A listed server: what it says of itself, when it last did, and how much of its lease has passed since. */
    public record Member(UUID id, String profile, long beatAtMillis, long percentSilent) {}

    /** The cluster at one moment. {@code inTouch} is how long this server's heartbeat has been unbroken. */
    public record Survey(List<Member> members, List<Lease> leases, Duration inTouch) {}

    /** Its methods run on the heartbeat's thread, and must not block. */
    public interface Listener {
        String profile();

        void surveyed(Survey survey);

        /** There may be letters. */
        default void rang() {}

        default void wentAway() {}
    }

    private final Database database;
    private final UUID id;
    private final String folder;
    private final Duration lease;
    private final Listener listener;
    private final Thread thread = new Thread(this::run, "loam-heartbeat");
    private volatile boolean urgent;
    private volatile boolean closed;
    private int failuresInARow;
    private long beatAtNanos;
    private long inTouchSinceNanos;

    public Heartbeat(Database database, UUID id, String folder, Duration lease, Listener listener) {
        this.database = database;
        this.id = id;
        this.folder = folder;
        this.lease = lease;
        this.listener = listener;
    }

    static String channelOf(UUID server) {
        return "loam_" + server.toString().replace("-", "");
    }

    public void start() {
        thread.setDaemon(true);
        thread.start();
    }

    /** Has the profile published now, and every server read it. */
    public void announce() {
        urgent = true;
    }

    /** Stops beating. The server stays listed until it resigns or expires. */
    @Override
    public void close() {
        closed = true;
        try {
            thread.join(1000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        while (!closed) {
            try (Connection connection = database.connect()) {
                keepBeating(connection);
            } catch (SQLException e) {
                // One broken connection is not an outage: it is one if the next fails too, or if it hung.
                if (++failuresInARow > 1 || e.getCause() instanceof SocketTimeoutException) {
                    wentAway(e);
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2 * GLANCE_MILLIS));
                }
            } catch (RuntimeException e) {
                LOG.error("The heartbeat failed, and begins again", e);
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(MAX_PERIOD_MILLIS));
            }
        }
    }

    private void wentAway(SQLException cause) {
        if (database.absence() == null && !closed) {
            database.wentAway(cause);
            LOG.error("Until it is back, edits and logins are refused, since {}", database.absence());
            listener.wentAway();
        }
    }

    private void keepBeating(Connection connection) throws SQLException {
        connection.setNetworkTimeout(Runnable::run, ANSWER_MILLIS);
        try (Statement statement = connection.createStatement()) {
            // A lost beat harms nothing, and a slow disk must not delay one.
            statement.execute("SET synchronous_commit = off; LISTEN " + EVERYONE + "; LISTEN " + channelOf(id));
        }
        inTouchSinceNanos = System.nanoTime();
        beatAtNanos = inTouchSinceNanos;
        urgent = true;
        long periodNanos =
                TimeUnit.MILLISECONDS.toNanos(Math.min(MAX_PERIOD_MILLIS, lease.toMillis() / BEATS_PER_LEASE));
        Set<String> news = Set.of(channelOf(id));
        while (!closed) {
            if (urgent || System.nanoTime() - beatAtNanos >= periodNanos) {
                beat(connection);
                survey(connection);
            } else if (news.contains(EVERYONE)) {
                survey(connection);
            }
            if (news.contains(channelOf(id))) {
                listener.rang();
            }
            news = Arrays.stream(connection.unwrap(PGConnection.class).getNotifications(GLANCE_MILLIS))
                    .map(PGNotification::getName)
                    .collect(Collectors.toSet());
        }
    }

    private void beat(Connection connection) throws SQLException {
        boolean announcing = urgent;
        urgent = false;
        Sql.of(BEAT, id, folder, lease.toMillis(), listener.profile()).run(connection, row -> true);
        if (announcing) {
            Sql.of("SELECT pg_notify(?, '')", EVERYONE).run(connection, row -> true);
        }
        if (System.nanoTime() - beatAtNanos > lease.toNanos() / 2) {
            inTouchSinceNanos = System.nanoTime();
        }
        beatAtNanos = System.nanoTime();
    }

    private void survey(Connection connection) throws SQLException {
        List<Member> members = new ArrayList<>();
        List<Lease> leases = new ArrayList<>();
        SURVEY.run(
                connection,
                row -> row.getString(1).equals("server")
                        ? members.add(new Member(
                                row.getObject(2, UUID.class), row.getString(3), row.getLong(5), row.getLong(4)))
                        : leases.add(new Lease(row.getString(3), row.getObject(2, UUID.class), row.getLong(4))));
        failuresInARow = 0;
        if (database.absence() != null) {
            database.cameBack();
            LOG.info("The database is back");
        }
        // A survey that was held up may show others silent only because the database was.
        boolean prompt = System.nanoTime() - beatAtNanos <= lease.toNanos() / 2;
        listener.surveyed(new Survey(members, leases, Duration.ofNanos(prompt ? beatAtNanos - inTouchSinceNanos : 0)));
    }
}
