package dev.loam.server;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;

/** The network between one server and its {@link Postgres}, which a test can break in the middle of a commit. */
public final class DatabaseLink implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final String COMMIT = "SET last_write = $1";

    /** The message that ends a statement, and so commits it. */
    private static final String SYNC = "S\0\0\0\4";

    /** What becomes of a commit. In each case its sender never hears. */
    public enum Fault {
        /** The connection breaks before it arrives. */
        LOST,
        /** It is made, and then the connection breaks. */
        UNANSWERED,
        /** The sender's side breaks, and the commit arrives only on {@link #deliverLate}. */
        LATE,
        /** The sender's side breaks. The database gets all but the end, and waits for that with the locks held. */
        STUCK
    }

    private record Order(Fault fault, CompletableFuture<Void> struck) {}

    private final Postgres database;
    private final ServerSocket listener = new ServerSocket(0, 50, LOOPBACK);
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicReference<Order> next = new AtomicReference<>();
    private volatile Callable<?> late;
    private volatile boolean cut;

    public DatabaseLink(Postgres database) throws IOException {
        this.database = database;
        daemon(this::accept);
    }

    /** The driver then sends each statement's text, by which a commit is known. */
    public List<String> settings() {
        return settings("");
    }

    public List<String> settings(String parameters) {
        return database.settings(listener.getLocalPort(), "&prepareThreshold=0" + parameters);
    }

    /** Completes once it has happened. */
    public CompletableFuture<Void> onNextCommit(Fault fault) {
        Order order = new Order(fault, new CompletableFuture<>());
        next.set(order);
        return order.struck;
    }

    /** Returns once the database has dealt with the commit. */
    public void deliverLate() throws Exception {
        late.call();
    }

    /** Breaks every connection, and each new one until {@link #mend}. */
    public void cut() throws IOException {
        cut = true;
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    public void mend() {
        cut = false;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
    }

    private Void accept() throws IOException {
        while (true) {
            Socket client = listener.accept();
            sockets.add(client);
            daemon(() -> serve(client));
        }
    }

    private Void serve(Socket client) throws Exception {
        try (client) {
            if (cut) {
                return null;
            }
            Socket upstream = new Socket(LOOPBACK, database.port());
            sockets.add(upstream);
            client.setTcpNoDelay(true);
            upstream.setTcpNoDelay(true);
            CompletableFuture<Void> answersEnded = new CompletableFuture<>();
            daemon(() -> carryAnswers(upstream, client, answersEnded));
            for (String statement; (statement = read(client)) != null; ) {
                Order order = statement.contains(COMMIT) ? next.getAndSet(null) : null;
                if (order != null) {
                    while (!statement.endsWith(SYNC)) {
                        statement += Objects.requireNonNull(read(client));
                    }
                    client.close();
                    strike(order.fault, statement, upstream, answersEnded);
                    order.struck.complete(null);
                    return null;
                }
                write(upstream, statement);
            }
            upstream.close();
        }
        return null;
    }

    private void strike(Fault fault, String commit, Socket upstream, CompletableFuture<Void> answersEnded)
            throws Exception {
        Callable<?> deliver = () -> {
            write(upstream, commit + "X\0\0\0\4"); // And then the message that ends a session.
            return TestServer.await(answersEnded);
        };
        switch (fault) {
            case LOST -> upstream.close();
            case UNANSWERED -> deliver.call();
            case LATE -> late = deliver;
            case STUCK -> write(upstream, commit.substring(0, commit.length() - SYNC.length()));
        }
    }

    private static Void carryAnswers(Socket upstream, Socket client, CompletableFuture<Void> ended) throws IOException {
        try (client) {
            for (String answer; (answer = read(upstream)) != null; ) {
                if (!client.isClosed()) {
                    write(client, answer);
                }
            }
        } finally {
            ended.complete(null);
        }
        return null;
    }

    private static String read(Socket from) throws IOException {
        byte[] buffer = new byte[1 << 16];
        int size = from.getInputStream().read(buffer);
        return size < 0 ? null : new String(buffer, 0, size, StandardCharsets.ISO_8859_1);
    }

    private static void write(Socket to, String bytes) throws IOException {
        to.getOutputStream().write(bytes.getBytes(StandardCharsets.ISO_8859_1));
    }

    /** A task ends by throwing when its socket closes. */
    private static void daemon(Callable<?> task) {
        Thread thread = new Thread(new FutureTask<>(task), "database-link");
        thread.setDaemon(true);
        thread.start();
    }
}
