package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Fold;
import dev.loam.server.storage.format.StateEntry;
import it.unimi.dsi.fastutil.chars.CharArrayList;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The blocks of one chunk that are connected with one kind, and the pieces that they form within the chunk. */
final class Mesh {
    private static final int LAYER_BYTES = 160;
    private static final int BLOCK_BYTES = 24;
    private static final int PIECE_BYTES = 240;
    private static final int BASE_BYTES = 400;

    final LiveChunk chunk;
    final String kind;

    /** Whether any piece has something to forget. */
    boolean knowsNeighbours;

    /** A word for each row, and null for a layer that never had a block. */
    private final int[] @Nullable [] layers = new int[ChunkPos.SIZE][];

    private final int[] blocksAtFace = new int[Face.ALL.length];
    private int size;
    private int unwrittenLayers;

    /** Null from a change until somebody asks. */
    private @Nullable Int2ObjectMap<Piece> pieceByBlock;

    private final List<Piece> pieces = new ArrayList<>();

    /** Blocks that touch each other within the chunk. */
    static final class Piece {
        final Mesh mesh;
        final CharArrayList blocks = new CharArrayList(2);

        // Both are worked out when asked for, and forgotten when this chunk or one beside it changes.
        @Nullable
        Set<Piece> beside;

        Networks.@Nullable Found network;

        /** The faces of the chunk that it touches. */
        int faces;

        Piece(Mesh mesh) {
            this.mesh = mesh;
        }
    }

    Mesh(LiveChunk chunk, String kind) {
        this.chunk = chunk;
        this.kind = kind;
    }

    int size() {
        return size;
    }

    boolean has(int index) {
        int[] layer = layers[index / ChunkPos.AREA];
        return layer != null && (layer[index / ChunkPos.SIZE % ChunkPos.SIZE] & 1 << index) != 0;
    }

    /** Adds the block, or takes it away if it is there. */
    void flip(int index) {
        int change = has(index) ? -1 : 1;
        int[] layer = layers[index / ChunkPos.AREA];
        if (layer == null) {
            layer = new int[ChunkPos.SIZE];
            layers[index / ChunkPos.AREA] = layer;
        }
        layer[index / ChunkPos.SIZE % ChunkPos.SIZE] ^= 1 << index;
        size += change;
        for (int face = 0; face < Face.ALL.length; face++) {
            blocksAtFace[face] += Face.ALL[face].leaves(index) ? change : 0;
        }
        forgetNeighbours();
        pieces.clear();
        pieceByBlock = null;
    }

    void restore(StateEntry entry) {
        for (int z = 0; z < ChunkPos.SIZE; z++) {
            for (int rest = entry.getWords(z); rest != 0; rest &= rest - 1) {
                flip(ChunkPos.voxelIndex(Integer.numberOfTrailingZeros(rest), (int) entry.getNumber(), z));
            }
        }
    }

    void markUnwritten(int index) {
        unwrittenLayers |= 1 << (index / ChunkPos.AREA);
    }

    void write(List<StateEntry> entries) {
        for (; unwrittenLayers != 0; unwrittenLayers &= unwrittenLayers - 1) {
            int y = Integer.numberOfTrailingZeros(unwrittenLayers);
            int[] layer = Objects.requireNonNull(layers[y]);
            StateEntry.Builder entry = StateEntry.newBuilder()
                    .setKind(StateEntry.Kind.CONNECTIONS)
                    .setNumber(y)
                    .setName(kind);
            Arrays.stream(layer).forEach(entry::addWords);
            entries.add(entry.setRemoved(Arrays.stream(layer).allMatch(row -> row == 0))
                    .build());
        }
    }

    /** The faces of the chunk that have a block. */
    int faces() {
        int faces = 0;
        for (int face = 0; face < Face.ALL.length; face++) {
            faces |= blocksAtFace[face] > 0 ? Face.ALL[face].bit() : 0;
        }
        return faces;
    }

    /** Whether a block touches one of the mesh that lies on that side. */
    boolean meets(Face face, Fold fold, Mesh other) {
        for (int y = 0; y < ChunkPos.SIZE; y++) {
            int[] layer = layers[y];
            for (int z = 0; layer != null && z < ChunkPos.SIZE; z++) {
                for (int rest = layer[z]; rest != 0; rest &= rest - 1) {
                    int index = ChunkPos.voxelIndex(Integer.numberOfTrailingZeros(rest), y, z);
                    if (face.leaves(index) && other.has(fold.applyToVoxel(face.next(index)))) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    boolean hasPieces() {
        return !pieces.isEmpty();
    }

    /** The piece of a block that the mesh has. */
    Piece pieceAt(int index) {
        if (pieceByBlock == null) {
            pieceByBlock = new Int2ObjectOpenHashMap<>(size);
        }
        Piece piece = pieceByBlock.get(index);
        return piece != null ? piece : flood(index, pieceByBlock);
    }

    void forgetNeighbours() {
        if (!knowsNeighbours) {
            return;
        }
        knowsNeighbours = false;
        for (Piece piece : pieces) {
            piece.beside = null;
            if (piece.network != null) {
                piece.network.stale = true;
            }
        }
    }

    long memoryBytes() {
        return BASE_BYTES
                + (long) size * BLOCK_BYTES
                + (long) pieces.size() * PIECE_BYTES
                + Math.min(size, ChunkPos.SIZE) * (long) LAYER_BYTES;
    }

    private Piece flood(int start, Int2ObjectMap<Piece> found) {
        Piece piece = new Piece(this);
        pieces.add(piece);
        BitSet seen = new BitSet();
        seen.set(start);
        piece.blocks.add((char) start);
        for (int i = 0; i < piece.blocks.size(); i++) {
            char index = piece.blocks.getChar(i);
            found.put(index, piece);
            for (Face face : Face.ALL) {
                int next = face.next(index);
                if (face.leaves(index)) {
                    piece.faces |= face.bit();
                } else if (has(next) && !seen.get(next)) {
                    seen.set(next);
                    piece.blocks.add((char) next);
                }
            }
        }
        return piece;
    }
}
