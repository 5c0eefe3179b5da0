package dev.loam.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.server.config.ConfigSource;
import dev.loam.server.config.ServerConfig;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/**
 * A new database, owned by an ordinary role, on a throw-away PostgreSQL. The first test to ask starts that server, and
 * it ends with this process, however that ends.
 */
public final class Postgres {
    /** It needs escaping in a URL, and no message has any part of it by chance. */
    public static final String PASSWORD = "qzx1 &qzx2=@/?qzx3%";

    /** Carries out each line as an action of pg_ctlcluster, until its input closes. */
    private static final String SCRIPT = """
            psql -qc "CREATE ROLE loam LOGIN PASSWORD '$ROLE_PASSWORD'" -c "ALTER ROLE loam CREATEDB"
            echo done
            while read -r action; do pg_ctlcluster "$PGVERSION" regress $action </dev/null; echo done; done""";

    private static Process server;
    private static BufferedReader answers;
    private static int port;
    private static int databases;

    private final String name;

    public Postgres() {
        synchronized (Postgres.class) {
            if (server == null) {
                launch();
            }
            name = "test" + databases++;
        }
        query("postgres", "CREATE DATABASE " + name);
    }

    public int port() {
        return port;
    }

    /** The settings that put a server or a command on it. */
    public List<String> settings() {
        return settings(port, "");
    }

    /** The same by way of another port, and with more parameters, each after an ampersand. */
    public List<String> settings(int via, String parameters) {
        return List.of(
                "storage.url=" + url(via, name) + "?user=loam&sslmode=disable" + parameters,
                "storage.password=" + PASSWORD);
    }

    public static ServerConfig.Database config(List<String> settings) {
        return new ConfigSource(null, Map.of(), settings).load().config().database();
    }

    /** The first column of the result, if there is one. */
    public List<String> query(String sql) {
        return query(name, sql);
    }

    /** Backs this database up and restores it as a new one, as the manual says to. */
    public Postgres dumpAndRestore() throws IOException, InterruptedException {
        Postgres copy = new Postgres();
        ProcessBuilder command = new ProcessBuilder(
                        "sh", "-c", "pg_dump --format custom " + name + " | pg_restore --dbname " + copy.name)
                .redirectErrorStream(true);
        command.environment()
                .putAll(Map.of(
                        "PGHOST",
                        "127.0.0.1",
                        "PGPORT",
                        String.valueOf(port),
                        "PGUSER",
                        "loam",
                        "PGPASSWORD",
                        PASSWORD));
        Process process = command.start();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(said).isZero();
        return copy;
    }

    /** As a crash would: with no checkpoint, and no word to its clients. */
    public void crash() {
        control("stop --mode immediate");
    }

    /** Does nothing if it runs. */
    public void start() {
        control("start");
    }

    private static List<String> query(String database, String sql) {
        try (Connection connection = DriverManager.getConnection(url(port, database), "loam", PASSWORD);
                Statement statement = connection.createStatement()) {
            List<String> values = new ArrayList<>();
            if (statement.execute(sql)) {
                for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
                    values.add(rows.getString(1));
                }
            }
            return values;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String url(int via, String database) {
        return "jdbc:postgresql://127.0.0.1:" + via + "/" + database;
    }

    private static void launch() {
        port = freePort();
        ProcessBuilder command = new ProcessBuilder("pg_virtualenv", "-t", "-o", "fsync=on", "sh", "-c", SCRIPT)
                .directory(new File("/"))
                .redirectErrorStream(true);
        command.environment().putAll(Map.of("PGPORT", String.valueOf(port), "ROLE_PASSWORD", PASSWORD));
        try {
            server = command.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        answers = server.inputReader(UTF_8);
        Runtime.getRuntime().addShutdownHook(new Thread(Postgres::shutDown));
        awaitDone();
    }

    /** Below the range of outgoing connections, one of which could take it during a restart. */
    private static int freePort() {
        for (int candidate : new Random().ints(100, 20_000, 30_000).toArray()) {
            try (ServerSocket probe = new ServerSocket(candidate, 1, InetAddress.getLoopbackAddress())) {
                return probe.getLocalPort();
            } catch (IOException taken) {
                // Try the next.
            }
        }
        throw new IllegalStateException("no port is free");
    }

    private static synchronized void control(String action) {
        new PrintStream(server.getOutputStream(), true, UTF_8).println(action);
        awaitDone();
    }

    private static void awaitDone() {
        List<String> said = new CopyOnWriteArrayList<>();
        boolean done = CompletableFuture.supplyAsync(
                        () -> answers.lines().peek(said::add).anyMatch("done"::equals),
                        task -> new Thread(task).start())
                .completeOnTimeout(false, 3, TimeUnit.MINUTES)
                .join();
        assertThat(done).as("pg_virtualenv said %s", said).isTrue();
    }

    private static void shutDown() {
        try {
            server.getOutputStream().close();
            server.waitFor(20, TimeUnit.SECONDS);
        } catch (IOException | InterruptedException e) {
            server.destroy();
        }
    }
}
