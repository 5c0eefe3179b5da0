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
 */
final class NetworkGroups {
    private static final Logger LOG = LoggerFactory.getLogger(NetworkGroups.class);

    /** A long network lets go of its chunks over several ticks. */
    private static final int RELEASES_PER_TICK = 128;

    private final Game game;
    private final Geometry geometry;
    private final Queue<Host.Hold> unwanted = new ArrayDeque<>();
    private long search;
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
        for (LiveChunk chunk : stirred) {
            if (chunk.wiring != null && chunk.wiring.search != search) {
                settle(gather(chunk));
            }
        }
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

    private List<LiveChunk> gather(LiveChunk start) {
        List<LiveChunk> group = new ArrayList<>(List.of(start));
        wiring(start).search = search;
        for (int i = 0; i < group.size(); i++) {
            for (LiveChunk next : linked(group.get(i))) {
                if (wiring(next).search != search) {
                    wiring(next).search = search;
                    group.add(next);
                }
            }
        }
        return group;
    }

    private void settle(List<LiveChunk> group) {
        int depth = LiveChunk.UNWANTED;
        boolean wasOversized = false;
        boolean cut = false;
        for (LiveChunk chunk : group) {
            depth = Math.min(depth, wiring(chunk).ownDepth);
            wasOversized |= wiring(chunk).oversized;
            cut |= wiring(chunk).cut;
        }
        int limit = game.host.config().simulation().maxNetworkChunks();
        boolean wanted = depth != LiveChunk.UNWANTED;
        boolean oversized = wanted && (group.size() > limit || (wasOversized && !cut));
        if (oversized && !warned) {
            warned = true;
            LOG.warn("Networks at {} span over {} chunks, so only their chunks in range run", group.get(0).pos, limit);
        }
        boolean whole = true;
        for (LiveChunk chunk : group) {
            wiring(chunk).oversized = oversized;
            wiring(chunk).cut = false;
            if (wanted && !oversized) {
                whole &= hold(chunk);
            } else if (wiring(chunk).hold != null) {
                unwanted.add(wiring(chunk).hold);
                wiring(chunk).hold = null;
            }
        }
        for (LiveChunk chunk : group) {
            game.activation.set(chunk, oversized ? wiring(chunk).ownDepth : whole ? depth : LiveChunk.UNWANTED);
        }
    }

    /** Returns whether all that it holds is loaded. If not, it is looked at again in the next tick. */
    private boolean hold(LiveChunk chunk) {
        Wiring wiring = wiring(chunk);
        int faces = wiring.faces;
        if (wiring.hold == null || wiring.heldFaces != faces) {
            List<ChunkPos> chunks = new ArrayList<>(List.of(chunk.pos));
            for (Face face : Face.ALL) {
                if ((faces & face.bit()) != 0 && exists(face.of(chunk.pos, geometry))) {
                    chunks.add(face.of(chunk.pos, geometry));
                }
            }
            Host.Hold next = game.host.hold(chunks, "a network that is in range");
            wiring.release();
            wiring.hold = next;
            wiring.heldFaces = faces;
            wiring.surrounded = false;
        }
        wiring.surrounded = wiring.surrounded || isLoadedAround(chunk.pos, faces);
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
