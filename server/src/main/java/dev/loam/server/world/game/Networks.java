package dev.loam.server.world.game;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Geometry;
import dev.loam.server.api.Network;
import dev.loam.server.storage.format.StateEntry;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Connected blocks. Each chunk works out its own pieces and which pieces beside it they touch, and keeps that until
 * they change. So a cut costs one piece's blocks and a walk over pieces, never a walk over all the blocks.
 */
final class Networks {
    private static final int MAX_KINDS_PER_CHUNK = 64;

    private final Game game;
    private final Geometry geometry;
    private final NetworkGroups groups;

    /** One network, as a search over pieces found it. */
    final class Found implements Network {
        private final List<Piece> pieces = new ArrayList<>();

        /** How many blocks each piece had, for it may grow afterwards. */
        private final IntList sizes = new IntArrayList();

        private int size;
        boolean stale;

        @Override
        public Set<ChunkPos> chunks() {
            Set<ChunkPos> chunks = new ObjectLinkedOpenHashSet<>(pieces.size());
            for (Piece piece : pieces) {
                chunks.add(piece.mesh.chunk.pos);
            }
            return chunks;
        }

        @Override
        public List<BlockPos> blocks() {
            List<BlockPos> blocks = new ArrayList<>(size);
            for (int i = 0; i < pieces.size(); i++) {
                Piece piece = pieces.get(i);
                for (int j = 0; j < sizes.getInt(i); j++) {
                    blocks.add(piece.mesh.chunk.pos.block(piece.blocks.getChar(j)));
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
            Objects.requireNonNull(chunk.wiring).cut |= Face.allAt(index) != 0;
            flip(mesh, index);
        }
    }

    void disconnectAll(LiveChunk chunk, int index) {
        for (String kind : Objects.requireNonNull(chunk.wiring).meshes.keySet()) {
            disconnect(kind, chunk, index);
        }
    }

    Optional<Network> at(String kind, LiveChunk chunk, int index) {
        Mesh mesh = find(chunk, kind);
        if (mesh == null || !mesh.has(index)) {
            return Optional.empty();
        }
        Piece start = mesh.pieceAt(index);
        return Optional.of(start.network == null || start.network.stale ? search(start) : start.network);
    }

    /** The chunk has come or is going, so what it and its neighbours know of each other is old. */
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
            mesh.flip(index);
            for (Face face : Face.ALL) {
                if (face.leaves(index)) {
                    flippedAt(face, mesh, index);
                }
            }
        };
        game.stage.onUndo(flip);
        game.stage.onKeep(() -> {
            mesh.markUnwritten(index);
            game.chunks.touch(mesh.chunk);
        });
        flip.run();
    }

    /** Only a block at a face can change which chunks belong together. */
    private void flippedAt(Face face, Mesh mesh, int index) {
        groups.relink(mesh.chunk);
        Mesh other = find(game.chunks.peek(face.of(mesh.chunk.pos, geometry)), mesh.kind);
        int across = face.fold(mesh.chunk.pos, geometry).applyToVoxel(face.next(index));
        if (other != null && other.has(across)) {
            groups.relink(other.chunk);
            Piece piece = other.knownPieceAt(across);
            if (piece != null) {
                piece.forgetNeighbours();
            }
        }
    }

    private void forget(@Nullable LiveChunk chunk) {
        if (chunk != null && chunk.wiring != null) {
            chunk.wiring.meshes.values().forEach(Mesh::forgetNeighbours);
            groups.relink(chunk);
        }
    }

    private Found search(Piece start) {
        Found found = new Found();
        start.network = found;
        found.pieces.add(start);
        for (int i = 0; i < found.pieces.size(); i++) {
            visit(found.pieces.get(i), found);
        }
        game.work += found.pieces.size();
        groups.searched(found.pieces.size());
        return found;
    }

    private void visit(Piece piece, Found found) {
        found.size += piece.blocks.size();
        found.sizes.add(piece.blocks.size());
        for (Piece next : beside(piece)) {
            if (next.network != found) {
                next.network = found;
                found.pieces.add(next);
            }
        }
    }

    private Piece[] beside(Piece piece) {
        Piece[] beside = piece.beside;
        for (int i = 0; beside != null && i < beside.length; i++) {
            beside = beside[i].replaced ? null : beside;
        }
        if (beside == null) {
            beside = findBeside(piece);
            piece.beside = beside;
            // So that the memory of its pieces is counted.
            game.chunks.touch(piece.mesh.chunk);
        }
        return beside;
    }

    private Piece[] findBeside(Piece piece) {
        Set<Piece> beside = new ObjectLinkedOpenHashSet<>(2);
        Mesh mesh = piece.mesh;
        for (Face face : Face.ALL) {
            Mesh other = (piece.faces & face.bit()) == 0
                    ? null
                    : find(game.chunks.peek(face.of(mesh.chunk.pos, geometry)), mesh.kind);
            if (other != null) {
                piece.addTouched(face, face.fold(mesh.chunk.pos, geometry), other, beside);
            }
        }
        game.work += piece.blocks.size();
        return beside.toArray(new Piece[0]);
    }

    private Mesh mesh(LiveChunk chunk, String kind) {
        if (chunk.wiring == null) {
            chunk.wiring = new Wiring();
            game.activation.stir(chunk);
        }
        return chunk.wiring.meshes.computeIfAbsent(kind, key -> new Mesh(chunk, kind));
    }
}
