package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Fold;
import dev.loam.server.storage.format.StateEntry;
import it.unimi.dsi.fastutil.objects.ObjectOpenHashSet;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The blocks of one chunk that are connected with one kind, and the pieces that they form within the chunk. */
final class Mesh {
    private static final int LAYER_BYTES = 160;
    private static final int BLOCK_BYTES = 4;
    private static final int OWNERS_BYTES = 144;
    private static final int PIECE_BYTES = 240;
    private static final int BASE_BYTES = 400;

    final LiveChunk chunk;
    final String kind;

    /** A word for each row, and null for a layer that never had a block. */
    private final int[] @Nullable [] layers = new int[ChunkPos.SIZE][];

    private final int[] blocksAtFace = new int[Face.ALL.length];
    private int size;
    private int unwrittenLayers;

    /** Each block's piece, by y, z and x. A piece is found when somebody asks for it, and is then kept whole. */
    private final @Nullable Piece[] @Nullable [] @Nullable [] owners = new Piece[ChunkPos.SIZE][][];

    private final Set<Piece> pieces = new ObjectOpenHashSet<>(1);
    private int ownerArrays;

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
        if (change < 0) {
            dissolve(knownPieceAt(index));
        } else if (!pieces.isEmpty()) {
            join(index);
        }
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

    /** Those of a row's blocks that are at a face, with a bit for each x. Rows are numbered by y and then z. */
    int rowAt(Face face, int row) {
        int[] layer = layers[row / ChunkPos.SIZE];
        return layer == null ? 0 : layer[row % ChunkPos.SIZE] & face.inRow(row / ChunkPos.SIZE, row % ChunkPos.SIZE);
    }

    /** Whether a block touches one of the mesh that lies on that side. */
    boolean meets(Face face, Fold fold, Mesh other) {
        for (int y = 0; y < ChunkPos.SIZE; y++) {
            int[] layer = layers[y];
            for (int z = 0; layer != null && z < ChunkPos.SIZE; z++) {
                for (int rest = layer[z] & face.inRow(y, z); rest != 0; rest &= rest - 1) {
                    int index = ChunkPos.voxelIndex(Integer.numberOfTrailingZeros(rest), y, z);
                    if (other.has(fold.applyToVoxel(face.next(index)))) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    /** The piece of a block that the mesh has. */
    Piece pieceAt(int index) {
        Piece piece = knownPieceAt(index);
        return piece != null ? piece : flood(index);
    }

    /** Null if nobody has asked for it, or the mesh lacks the block. */
    @Nullable
    Piece knownPieceAt(int index) {
        var layer = owners[index / ChunkPos.AREA];
        var row = layer == null ? null : layer[index / ChunkPos.SIZE % ChunkPos.SIZE];
        return row == null ? null : row[index % ChunkPos.SIZE];
    }

    void forgetNeighbours() {
        for (Piece piece : pieces) {
            if (piece.faces != 0) {
                piece.forgetNeighbours();
            }
        }
    }

    long memoryBytes() {
        return BASE_BYTES
                + (long) size * BLOCK_BYTES
                + (long) pieces.size() * PIECE_BYTES
                + (long) ownerArrays * OWNERS_BYTES
                + Math.min(size, ChunkPos.SIZE) * (long) LAYER_BYTES;
    }

    private Piece flood(int start) {
        Piece piece = new Piece(this);
        pieces.add(piece);
        give(piece, start);
        for (int i = 0; i < piece.blocks.size(); i++) {
            giveAllBeside(piece, piece.blocks.getChar(i));
        }
        return piece;
    }

    private void giveAllBeside(Piece piece, int index) {
        for (Face face : Face.ALL) {
            int next = face.next(index);
            if (!face.leaves(index) && has(next) && knownPieceAt(next) == null) {
                give(piece, next);
            }
        }
    }

    /** Makes one piece of a block that is about to be added and of those that it touches, if any of them is known. */
    private void join(int index) {
        Piece joined = null;
        for (Face face : Face.ALL) {
            joined = joined != null || face.leaves(index) ? joined : knownPieceAt(face.next(index));
        }
        if (joined != null) {
            for (Face face : Face.ALL) {
                if (!face.leaves(index) && has(face.next(index))) {
                    joined = merge(joined, pieceAt(face.next(index)));
                }
            }
            give(joined, index);
            joined.forgetNetwork();
        }
    }

    /** The smaller goes into the larger, so no block moves more than 15 times. */
    private Piece merge(Piece one, Piece other) {
        if (one == other) {
            return one;
        }
        Piece larger = one.blocks.size() >= other.blocks.size() ? one : other;
        Piece smaller = larger == one ? other : one;
        dissolve(smaller);
        for (int i = 0; i < smaller.blocks.size(); i++) {
            give(larger, smaller.blocks.getChar(i));
        }
        return larger;
    }

    private void dissolve(@Nullable Piece piece) {
        if (piece != null) {
            pieces.remove(piece);
            piece.replaced = true;
            piece.forgetNeighbours();
            for (int i = 0; i < piece.blocks.size(); i++) {
                setOwner(piece.blocks.getChar(i), null);
            }
        }
    }

    private void give(Piece piece, int index) {
        setOwner(index, piece);
        piece.blocks.add((char) index);
        int faces = Face.allAt(index);
        if (faces != 0) {
            piece.faces |= faces;
            piece.beside = null;
        }
    }

    private void setOwner(int index, @Nullable Piece piece) {
        int y = index / ChunkPos.AREA;
        int z = index / ChunkPos.SIZE % ChunkPos.SIZE;
        var layer = owners[y];
        if (layer == null) {
            layer = new Piece[ChunkPos.SIZE][];
            owners[y] = layer;
            ownerArrays++;
        }
        var row = layer[z];
        if (row == null) {
            row = new Piece[ChunkPos.SIZE];
            layer[z] = row;
            ownerArrays++;
        }
        row[index % ChunkPos.SIZE] = piece;
    }
}
