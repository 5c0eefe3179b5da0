package dev.loam.server.net;

import dev.loam.client.ClientOptions;
import dev.loam.client.WorldClient;
import dev.loam.protocol.Scope;
import dev.loam.server.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * A proxy for one connection that acts as a link of some speed and delay. Its buffer has no end, like the worst of
 * routers, so the server learns nothing from its socket.
 */
final class Relay implements AutoCloseable {
    record Shape(double bitsPerSecond, Duration roundTrip) {}

    static final Shape UNLIMITED = new Shape(Double.POSITIVE_INFINITY, Duration.ZERO);

    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final int PACKETS_PER_SECOND = 500;

    private final ServerSocket listener = new ServerSocket(0, 1, LOOPBACK);
    private final ScheduledExecutorService wire = Executors.newSingleThreadScheduledExecutor();
    private final TestServer server;
    private final Socket upstream;
    private final Shape shape;

    /** The server gets the header before the client's first byte. */
    Relay(TestServer server, Shape shape, byte... header) throws IOException {
        this.server = server;
        this.shape = shape;
        upstream = new Socket(LOOPBACK, server.server().info().gamePort());
        upstream.getOutputStream().write(header);
        new Thread(this::serve, "relay-up").start();
    }

    ClientOptions player(String name) {
        return WorldClient.to(LOOPBACK.getHostAddress(), listener.getLocalPort())
                .token(server.token(name, EnumSet.allOf(Scope.class)));
    }

    @Override
    public void close() throws IOException {
        listener.close();
        upstream.close();
    }

    private void serve() {
        try (Socket client = listener.accept()) {
            Thread up = new Thread(() -> carry(client, upstream), "relay");
            up.start();
            carry(upstream, client);
            client.shutdownInput();
            up.join();
        } catch (IOException | InterruptedException closed) {
            // The test is over.
        } finally {
            wire.shutdownNow();
        }
    }

    private void carry(Socket from, Socket to) {
        byte[] buffer = new byte[(int) Math.min(1 << 16, shape.bitsPerSecond / Byte.SIZE / PACKETS_PER_SECOND)];
        Queue<byte[]> inOrder = new ConcurrentLinkedQueue<>();
        long busyUntilNanos = System.nanoTime();
        try {
            to.setTcpNoDelay(true);
            for (int size; (size = from.getInputStream().read(buffer)) > 0; ) {
                inOrder.add(Arrays.copyOf(buffer, size));
                long now = System.nanoTime();
                busyUntilNanos = Math.max(now, busyUntilNanos) + (long) (1e9 * size * Byte.SIZE / shape.bitsPerSecond);
                long delayNanos = busyUntilNanos + shape.roundTrip.toNanos() / 2 - now;
                var unused = wire.schedule(() -> write(inOrder.remove(), to), delayNanos, TimeUnit.NANOSECONDS);
            }
        } catch (IOException closed) {
            // One end has left.
        }
    }

    private static Void write(byte[] packet, Socket to) throws IOException {
        to.getOutputStream().write(packet);
        return null;
    }
}
