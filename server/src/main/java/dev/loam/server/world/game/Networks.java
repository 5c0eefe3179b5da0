package dev.loam.server.world.game;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Fold;
import dev.loam.protocol.Geometry;
import dev.loam.server.api.Network;
import dev.loam.server.storage.format.StateEntry;
import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Connected blocks. Each chunk works out its own pieces and which pieces beside it they touch, and keeps that until it
 * or a neighbour changes. So a cut costs one chunk's blocks and a walk over pieces, never a walk over all the blocks.
 */
final class Networks {
    private static final int MAX_KINDS_PER_CHUNK = 64;

    private final Game game;
    private final Geometry geometry;
    private final NetworkGroups groups;

    /** One network, as a search over pieces found it. */
    final class Found implements Network {
        private final List<Mesh.Piece> pieces = new ArrayList<>();
        private int size;
        boolean stale;

        @Override
        public Set<ChunkPos> chunks() {
            Set<ChunkPos> chunks = new ObjectLinkedOpenHashSet<>(pieces.size());
            pieces.forEach(piece -> chunks.add(piece.mesh.chunk.pos));
            return chunks;
        }

        @Override
        public List<BlockPos> blocks() {
            List<BlockPos> blocks = new ArrayList<>();
            for (Mesh.Piece piece : pieces) {
                for (int i = 0; i < piece.blocks.size(); i++) {
                    blocks.add(piece.mesh.chunk.pos.block(piece.blocks.getChar(i)));
                }
            }
            return blocks;
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public boolean isWhole() {
            game.stage.requireCallback();
            return pieces.stream().allMatch(piece -> groups.isLoadedAround(piece.mesh.chunk.pos, piece.faces));
        }
    }

    Networks(Game game) {
        this.game = game;
        geometry = game.host.geometry();
        groups = new NetworkGroups(game);
    }

    void restore(LiveChunk chunk, StateEntry entry) {
        mesh(chunk, entry.getName()).restore(entry);
    }

    void connect(String kind, LiveChunk chunk, int index) {
        if (find(chunk, kind) == null) {
            Rulebook.requireName(kind);
            if (chunk.wiring != null && chunk.wiring.meshes.size() >= MAX_KINDS_PER_CHUNK) {
                throw new IllegalStateException("a chunk may have " + MAX_KINDS_PER_CHUNK + " kinds of network");
            }
        }
        Mesh mesh = mesh(chunk, kind);
        if (!mesh.has(index)) {
            flip(mesh, index);
        }
    }

    void disconnect(String kind, LiveChunk chunk, int index) {
        Mesh mesh = find(chunk, kind);
        if (mesh != null && mesh.has(index)) {
            Objects.requireNonNull(chunk.wiring).cut = true;
            flip(mesh, index);
        }
    }

    void disconnectAll(LiveChunk chunk, int index) {
        Objects.requireNonNull(chunk.wiring).meshes.keySet().forEach(kind -> disconnect(kind, chunk, index));
    }

    Optional<Network> at(String kind, LiveChunk chunk, int index) {
        Mesh mesh = find(chunk, kind);
        if (mesh == null || !mesh.has(index)) {
            return Optional.empty();
        }
        Mesh.Piece start = mesh.pieceAt(index);
        return Optional.of(start.network == null || start.network.stale ? search(start) : start.network);
    }

    /** The chunk has come, is going, or has changed at a face: what it and its neighbours know of each other is old. */
    void changed(LiveChunk chunk) {
        forget(chunk);
        for (Face face : Face.ALL) {
            forget(game.chunks.peek(face.of(chunk.pos, geometry)));
        }
    }

    void unloaded(LiveChunk chunk) {
        if (chunk.wiring != null) {
            chunk.wiring.release();
            changed(chunk);
        }
    }

    /** Starts and stops, each as one, the groups that these chunks are in. */
    void settle(Set<LiveChunk> stirred) {
        groups.releaseSome();
        groups.settle(stirred);
    }

    static @Nullable Mesh find(@Nullable LiveChunk chunk, String kind) {
        return chunk == null || chunk.wiring == null ? null : chunk.wiring.meshes.get(kind);
    }

    private void flip(Mesh mesh, int index) {
        Runnable flip = () -> {
            boolean hadPieces = mesh.hasPieces();
            mesh.flip(index);
            if (hadPieces || Face.isAtAny(index)) {
                changed(mesh.chunk);
            }
        };
        game.stage.onUndo(flip);
        game.stage.onKeep(() -> {
            mesh.markUnwritten(index);
            game.chunks.touch(mesh.chunk);
        });
        flip.run();
    }

    private void forget(@Nullable LiveChunk chunk) {
        if (chunk != null && chunk.wiring != null) {
            chunk.wiring.linked = null;
            chunk.wiring.meshes.values().forEach(Mesh::forgetNeighbours);
            game.activation.stir(chunk);
        }
    }

    private Found search(Mesh.Piece start) {
        Found found = new Found();
        start.network = found;
        found.pieces.add(start);
        for (int i = 0; i < found.pieces.size(); i++) {
            found.size += found.pieces.get(i).blocks.size();
            for (Mesh.Piece next : beside(found.pieces.get(i))) {
                if (next.network != found) {
                    next.network = found;
                    found.pieces.add(next);
                }
            }
        }
        game.work += found.pieces.size();
        return found;
    }

    private Set<Mesh.Piece> beside(Mesh.Piece piece) {
        if (piece.beside == null) {
            piece.beside = piece.faces == 0 ? Set.of() : new ObjectLinkedOpenHashSet<>(2);
            piece.mesh.knowsNeighbours = true;
            game.work += piece.blocks.size();
            // So that the memory of its pieces is counted.
            game.chunks.touch(piece.mesh.chunk);
            for (Face face : Face.ALL) {
                Mesh other = (piece.faces & face.bit()) == 0
                        ? null
                        : find(game.chunks.peek(face.of(piece.mesh.chunk.pos, geometry)), piece.mesh.kind);
                Fold fold = face.fold(piece.mesh.chunk.pos, geometry);
                for (int i = 0; other != null && i < piece.blocks.size(); i++) {
                    int index = piece.blocks.getChar(i);
                    if (face.leaves(index) && other.has(fold.applyToVoxel(face.next(index)))) {
                        piece.beside.add(other.pieceAt(fold.applyToVoxel(face.next(index))));
                    }
                }
            }
        }
        return piece.beside;
    }

    private Mesh mesh(LiveChunk chunk, String kind) {
        if (chunk.wiring == null) {
            chunk.wiring = new Wiring();
            game.activation.stir(chunk);
        }
        return chunk.wiring.meshes.computeIfAbsent(kind, key -> new Mesh(chunk, kind));
    }
}
