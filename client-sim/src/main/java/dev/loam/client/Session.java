package dev.loam.client;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.v1.ClientMessage;
import dev.loam.protocol.v1.Limits;
import dev.loam.protocol.v1.Move;
import dev.loam.protocol.v1.SetViewDistance;
import dev.loam.protocol.v1.Teleport;
import dev.loam.protocol.v1.ViewDistance;
import dev.loam.protocol.v1.Welcome;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The player's own state in one world: where they are, and whether their view is whole. Any thread may call. */
final class Session {
    private static final int MAX_RADIUS_CHUNKS = 128;

    final Welcome welcome;
    final LocalWorld world;
    private final Link link;

    volatile Limits limits;

    private Position position;
    private int correction;
    private ViewDistance distance;
    private int distancesAwaited;
    private @Nullable ChunkPos wholeCenter;
    private int wholeRadius;
    private @Nullable CompletableFuture<Void> wholeView;

    Session(Welcome welcome, boolean keepsVoxels, Link link) {
        if (welcome.getProtocolVersion() != Protocol.VERSION) {
            throw new ProtocolException("the server speaks protocol version " + welcome.getProtocolVersion());
        }
        this.welcome = welcome;
        this.link = link;
        limits = welcome.getLimits();
        world = new LocalWorld(welcome.getWorld(), keepsVoxels, link::fail);
        position = Position.from(welcome.getPose());
        distance = welcome.getViewDistance();
        checkRadius(distance.getLoadRadius());
    }

    synchronized Position position() {
        return position;
    }

    synchronized ViewDistance distance() {
        return distance;
    }

    /** A message that is meant for this world. */
    ClientMessage.Builder message() {
        return ClientMessage.newBuilder().setVisit(welcome.getVisit());
    }

    /** The player has been sent to another world, so whoever waits for a whole view waits for that world's. */
    void succeededBy(Session next) {
        synchronized (this) {
            next.wholeView = wholeView;
            wholeView = null;
        }
    }

    void move(Position pose) {
        Position to = world.geometry().wrap(pose);
        Move.Builder move = Move.newBuilder().setPose(to.toWire());
        synchronized (this) {
            position = to;
            move.setCorrection(correction);
        }
        link.send(message().setMove(move).build());
    }

    void teleport(Position pose) {
        Position to = world.geometry().wrap(pose);
        Teleport.Builder teleport = Teleport.newBuilder().setPose(to.toWire());
        synchronized (this) {
            position = to;
            teleport.setCorrection(correction);
        }
        link.send(message().setTeleport(teleport).build());
    }

    void askDistance(int blocks) {
        synchronized (this) {
            distancesAwaited++;
        }
        link.send(message()
                .setSetViewDistance(SetViewDistance.newBuilder().setDistance(blocks))
                .build());
    }

    synchronized void corrected(int number, Position to) {
        correction = number;
        position = to;
    }

    synchronized void distanceChanged(ViewDistance changed) {
        checkRadius(changed.getLoadRadius());
        distance = changed;
        distancesAwaited = Math.max(0, distancesAwaited - 1);
    }

    synchronized void viewCompleted(ChunkPos center, int radiusChunks) {
        checkRadius(radiusChunks);
        wholeCenter = center;
        wholeRadius = radiusChunks;
    }

    /** Whether the server's last ViewComplete was of the view that the player has now. */
    synchronized boolean serverCallsViewWhole() {
        return distancesAwaited == 0
                && wholeRadius == distance.getLoadRadius()
                && position.block().chunk().equals(wholeCenter);
    }

    CompletableFuture<Void> wholeView() {
        CompletableFuture<Void> result;
        synchronized (this) {
            if (wholeView == null) {
                wholeView = new CompletableFuture<>();
            }
            result = wholeView.copy();
        }
        settleView();
        return result;
    }

    /** Completes the wait for a whole view, if there is one and it is over. */
    void settleView() {
        CompletableFuture<Void> waiting;
        ChunkPos center;
        int radius;
        synchronized (this) {
            waiting = wholeView;
            center = serverCallsViewWhole() ? wholeCenter : null;
            radius = wholeRadius;
        }
        if (waiting == null) {
            return;
        }
        Disconnection why = link.ended().getNow(null);
        // A player who left this centre and came back may have lost chunks since the server called the view whole.
        if (why == null && (center == null || world.missing(center, radius) > 0)) {
            return;
        }
        synchronized (this) {
            if (waiting == wholeView) {
                wholeView = null;
            }
        }
        if (why == null) {
            waiting.complete(null);
        } else {
            waiting.completeExceptionally(new DisconnectedException(why));
        }
    }

    private static void checkRadius(int chunks) {
        if (chunks < 0 || chunks > MAX_RADIUS_CHUNKS) {
            throw new ProtocolException("a view's radius is above " + MAX_RADIUS_CHUNKS + " chunks");
        }
    }
}
