package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Geometry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has networks stop and start as one. Updates run by chunk, so the unit is a group: the chunks that networks join to
 * each other. While any of a group is wanted it holds all of itself, and each chunk that it might go on into. It
 * runs once they are all loaded.
 *
 * <p>A tick has an allowance for this work, and a group that does not fit stays as it is until a later one.
 */
final class NetworkGroups {
    private static final Logger LOG = LoggerFactory.getLogger(NetworkGroups.class);

    /** A long network lets go of its chunks over several ticks. */
    private static final int RELEASES_PER_TICK = 128;

    /** In visits to a chunk or a piece. It grows by as much in each tick that runs short, so every group has its turn. */
    private static final int ALLOWANCE = 1024;

    /** What it costs to find a chunk's links, or to take its hold. */
    private static final int SETUP_COST = 8;

    private final Game game;
    private final Geometry geometry;
    private final Queue<Host.Hold> unwanted = new ArrayDeque<>();
    private long search;
    private long allowance = ALLOWANCE;
    private long spent;
    private boolean warned;

    NetworkGroups(Game game) {
        this.game = game;
        geometry = game.host.geometry();
    }

    void settle(Set<LiveChunk> stirred) {
        search++;
        for (LiveChunk chunk : stirred) {
            if (chunk.wiring != null) {
                chunk.wiring.review(game.activation.ownDepth(chunk.pos));
            }
        }
        boolean ranShort = false;
        for (LiveChunk chunk : stirred) {
            if (chunk.wiring != null && chunk.wiring.search != search && (ranShort || !settle(chunk))) {
                ranShort = true;
                game.activation.stir(chunk);
            }
        }
        allowance = ranShort ? allowance + ALLOWANCE : ALLOWANCE;
        spent = 0;
    }

    /** A callback has walked over so many pieces, which leaves less of this tick for groups. */
    void searched(int pieces) {
        spent = Math.min(spent + pieces, ALLOWANCE);
    }

    /** The chunks that this one's networks go on into may have changed. */
    void relink(LiveChunk chunk) {
        wiring(chunk).linked = null;
        game.activation.stir(chunk);
    }

    /** It takes a share of what waits as well, so that a network that keeps coming and going cannot outrun it. */
    void releaseSome() {
        for (int left = RELEASES_PER_TICK + unwanted.size() / 16; left > 0 && !unwanted.isEmpty(); left--) {
            unwanted.remove().release();
        }
    }

    boolean isLoadedAround(ChunkPos chunk, int faces) {
        for (Face face : Face.ALL) {
            if ((faces & face.bit()) != 0
                    && exists(face.of(chunk, geometry))
                    && game.host.published(face.of(chunk, geometry)) == null) {
                return false;
            }
        }
        return true;
    }

    /** Settles the group that the chunk is in. Returns false if the allowance has run out first. */
    private boolean settle(LiveChunk start) {
        if (spent >= allowance) {
            return false;
        }
        List<LiveChunk> group = new ArrayList<>(List.of(start));
        wiring(start).search = search;
        for (int i = 0; i < group.size(); i++) {
            if (!addLinked(group.get(i), group)) {
                return false;
            }
        }
        boolean settled = settle(group);
        spent += group.size();
        return settled;
    }

    private boolean addLinked(LiveChunk chunk, List<LiveChunk> group) {
        if (wiring(chunk).linked == null && !payForSetup()) {
            return false;
        }
        List<LiveChunk> linked = linked(chunk);
        for (int i = 0; i < linked.size(); i++) {
            if (wiring(linked.get(i)).search != search) {
                wiring(linked.get(i)).search = search;
                group.add(linked.get(i));
            }
        }
        return true;
    }

    private boolean payForSetup() {
        spent += SETUP_COST;
        return spent <= allowance;
    }

    private boolean settle(List<LiveChunk> group) {
        int depth = LiveChunk.UNWANTED;
        boolean wasOversized = false;
        boolean cut = false;
        for (LiveChunk chunk : group) {
            Wiring wiring = wiring(chunk);
            depth = Math.min(depth, wiring.ownDepth);
            wasOversized |= wiring.oversized;
            cut |= wiring.cut;
        }
        int limit = game.host.config().simulation().maxNetworkChunks();
        boolean wanted = depth != LiveChunk.UNWANTED;
        boolean oversized = wanted && (group.size() > limit || (wasOversized && !cut));
        if (oversized && !warned) {
            warned = true;
            LOG.warn("Networks at {} span over {} chunks, so only their chunks in range run", group.get(0).pos, limit);
        }
        boolean whole = true;
        for (int i = 0; wanted && !oversized && i < group.size(); i++) {
            LiveChunk chunk = group.get(i);
            if (!hold(chunk)) {
                return false;
            }
            whole &= isSurrounded(chunk);
        }
        for (LiveChunk chunk : group) {
            Wiring wiring = wiring(chunk);
            wiring.oversized = oversized;
            wiring.cut = false;
            if (wiring.hold != null && (!wanted || oversized)) {
                unwanted.add(wiring.hold);
                wiring.hold = null;
            }
            game.activation.set(chunk, oversized ? wiring.ownDepth : whole ? depth : LiveChunk.UNWANTED);
        }
        return true;
    }

    /** Holds the chunk, and those on the faces that it touches. Returns false if the allowance has run out. */
    private boolean hold(LiveChunk chunk) {
        Wiring wiring = wiring(chunk);
        if (wiring.hold != null && wiring.heldFaces == wiring.faces) {
            return true;
        }
        if (!payForSetup()) {
            return false;
        }
        List<ChunkPos> chunks = new ArrayList<>(List.of(chunk.pos));
        for (Face face : Face.ALL) {
            if ((wiring.faces & face.bit()) != 0 && exists(face.of(chunk.pos, geometry))) {
                chunks.add(face.of(chunk.pos, geometry));
            }
        }
        Host.Hold next = game.host.hold(chunks, "a network that is in range");
        wiring.release();
        wiring.hold = next;
        wiring.heldFaces = wiring.faces;
        wiring.surrounded = false;
        return true;
    }

    /** Whether all that it holds is loaded. If not, it is looked at again in the next tick. */
    private boolean isSurrounded(LiveChunk chunk) {
        Wiring wiring = wiring(chunk);
        wiring.surrounded = wiring.surrounded || isLoadedAround(chunk.pos, wiring.faces);
        if (!wiring.surrounded) {
            game.activation.stir(chunk);
        }
        return wiring.surrounded;
    }

    private List<LiveChunk> linked(LiveChunk chunk) {
        Wiring wiring = wiring(chunk);
        if (wiring.linked == null) {
            wiring.linked = new ArrayList<>(2);
            for (Face face : Face.ALL) {
                LiveChunk beside = game.chunks.peek(face.of(chunk.pos, geometry));
                if (beside != null && wiring.meshes.values().stream().anyMatch(mesh -> goesOn(mesh, face, beside))) {
                    wiring.linked.add(beside);
                }
            }
        }
        return wiring.linked;
    }

    private boolean exists(ChunkPos chunk) {
        return game.host.heights().contains(chunk.y());
    }

    private boolean goesOn(Mesh mesh, Face face, LiveChunk beside) {
        Mesh other = Networks.find(beside, mesh.kind);
        return other != null
                && (mesh.faces() & face.bit()) != 0
                && mesh.meets(face, face.fold(mesh.chunk.pos, geometry), other);
    }

    private static Wiring wiring(LiveChunk chunk) {
        return Objects.requireNonNull(chunk.wiring);
    }
}
