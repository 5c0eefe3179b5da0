package dev.loam.client;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.v1.ClientMessage;
import dev.loam.protocol.v1.Limits;
import dev.loam.protocol.v1.Move;
import dev.loam.protocol.v1.Rendering;
import dev.loam.protocol.v1.Ring;
import dev.loam.protocol.v1.SetViewDistance;
import dev.loam.protocol.v1.Teleport;
import dev.loam.protocol.v1.ViewDistance;
import dev.loam.protocol.v1.Welcome;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The player's own state in one world: where they are, and whether their view is whole. Any thread may call. */
final class Session {
    private static final int MAX_RADIUS_CHUNKS = 128;

    final Welcome welcome;
    final LocalWorld world;
    private final Link link;
    private final Geometry geometry;
    private final int visit;

    volatile Limits limits;
    volatile Rendering rendering;

    private Position position;
    private int correction;
    private ViewDistance distance;
    private int distancesAwaited;
    private @Nullable ChunkPos wholeCenter;
    private int wholeRadius;
    private List<Ring> wholeRings = List.of();
    private @Nullable CompletableFuture<Void> wholeView;
    private boolean succeeded;

    Session(Welcome welcome, boolean keepsVoxels, Link link) {
        if (welcome.getProtocolVersion() != Protocol.VERSION) {
            throw new ProtocolException("the server speaks protocol version " + welcome.getProtocolVersion());
        }
        this.welcome = welcome;
        this.link = link;
        limits = welcome.getLimits();
        rendering = welcome.getRendering();
        world = new LocalWorld(welcome.getWorld(), keepsVoxels, link::fail);
        geometry = world.geometry();
        visit = welcome.getVisit();
        position = Position.from(welcome.getPose());
        distance = welcome.getViewDistance();
        checkRadii(distance);
    }

    synchronized Position position() {
        return position;
    }

    synchronized ViewDistance distance() {
        return distance;
    }

    /** A message that is meant for this world. */
    ClientMessage.Builder message() {
        return ClientMessage.newBuilder().setVisit(visit);
    }

    /** The player has been sent to another world, so whoever waits for a whole view waits for that world's. */
    synchronized void succeededBy(Session next) {
        succeeded = true;
        next.wholeView = wholeView;
        wholeView = null;
    }

    synchronized boolean isSucceeded() {
        return succeeded;
    }

    void move(Position pose) {
        Position to = geometry.wrap(pose);
        Move.Builder move = Move.newBuilder().setPose(to.toWire());
        synchronized (this) {
            position = to;
            move.setCorrection(correction);
        }
        link.send(message().setMove(move).build());
    }

    void teleport(Position pose) {
        Position to = geometry.wrap(pose);
        Teleport.Builder teleport = Teleport.newBuilder().setPose(to.toWire());
        synchronized (this) {
            position = to;
            teleport.setCorrection(correction);
        }
        link.send(message().setTeleport(teleport).build());
    }

    void askDistance(SetViewDistance.Builder wanted) {
        synchronized (this) {
            distancesAwaited++;
        }
        link.send(message().setSetViewDistance(wanted).build());
    }

    synchronized void corrected(int number, Position to) {
        correction = number;
        position = to;
    }

    synchronized void distanceChanged(ViewDistance changed) {
        checkRadii(changed);
        distance = changed;
        distancesAwaited = Math.max(0, distancesAwaited - 1);
    }

    /** A view that has rings is whole only with its horizon. */
    synchronized void viewCompleted(ChunkPos center, int radiusChunks, boolean withHorizon) {
        checkRadius(radiusChunks);
        wholeCenter = center;
        wholeRadius = radiusChunks;
        wholeRings = withHorizon ? distance.getRingsList() : List.of();
    }

    /** Whether the server's last ViewComplete was of the view that the player has now. */
    synchronized boolean serverCallsViewWhole() {
        return distancesAwaited == 0
                && wholeRadius == distance.getLoadRadius()
                && wholeRings.equals(distance.getRingsList())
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
        List<Ring> rings;
        synchronized (this) {
            waiting = wholeView;
            center = serverCallsViewWhole() ? wholeCenter : null;
            radius = wholeRadius;
            rings = wholeRings;
        }
        if (waiting == null) {
            return;
        }
        Disconnection why = link.clientEnded().getNow(null);
        // A player who left this centre and came back may have lost chunks since the server called the view whole.
        if (why == null && (center == null || world.missing(center, radius) + world.gaps(center, rings) > 0)) {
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

    private static void checkRadii(ViewDistance distance) {
        if (distance.getRingsCount() > Protocol.MAX_LEVEL) {
            throw new ProtocolException("a view has more than " + Protocol.MAX_LEVEL + " rings");
        }
        checkRadius(distance.getLoadRadius());
        distance.getRingsList().forEach(ring -> checkRadius(ring.getLoadRadius()));
    }

    private static void checkRadius(int chunks) {
        if (chunks < 0 || chunks > MAX_RADIUS_CHUNKS) {
            throw new ProtocolException("a view's radius is above " + MAX_RADIUS_CHUNKS + " chunks");
        }
    }
}
