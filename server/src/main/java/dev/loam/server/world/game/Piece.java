package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Fold;
import it.unimi.dsi.fastutil.chars.CharArrayList;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Connected blocks that touch each other within one chunk. It only grows: one that loses a block is replaced. */
final class Piece {
    final Mesh mesh;
    final CharArrayList blocks = new CharArrayList(2);

    /** The faces of the chunk that it touches. */
    int faces;

    /** Whether it has been cut, or has become part of another. */
    boolean replaced;

    /** The pieces that it touches in other chunks. Null until asked for, and out of date if any has been replaced. */
    Piece @Nullable [] beside;

    Networks.@Nullable Found network;

    Piece(Mesh mesh) {
        this.mesh = mesh;
    }

    /** Adds the pieces that it touches of the mesh that lies on that side. */
    void addTouched(Face face, Fold fold, Mesh other, Set<Piece> touched) {
        if (blocks.size() <= ChunkPos.AREA) {
            for (int i = 0; i < blocks.size(); i++) {
                addTouched(blocks.getChar(i), face, fold, other, touched);
            }
            return;
        }
        // A large piece has more blocks than the face has.
        for (int row = 0; row < ChunkPos.AREA; row++) {
            for (int rest = mesh.rowAt(face, row); rest != 0; rest &= rest - 1) {
                int index = row * ChunkPos.SIZE + Integer.numberOfTrailingZeros(rest);
                if (mesh.knownPieceAt(index) == this) {
                    addTouched(index, face, fold, other, touched);
                }
            }
        }
    }

    void forgetNetwork() {
        if (network != null) {
            network.stale = true;
            network = null;
        }
    }

    void forgetNeighbours() {
        beside = null;
        forgetNetwork();
    }

    private static void addTouched(int index, Face face, Fold fold, Mesh other, Set<Piece> touched) {
        if (face.leaves(index)) {
            int across = fold.applyToVoxel(face.next(index));
            if (other.has(across)) {
                touched.add(other.pieceAt(across));
            }
        }
    }
}
