package dev.loam.server.world;

import dev.loam.protocol.Changes;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Frames;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.Chunk;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.protocol.v1.Voxels;
import dev.loam.server.storage.Snapshot;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** What clients may see of a chunk, which is only ever what a crash could not take back. Immutable. */
public sealed interface PublishedChunk {
    /** A chunk's share of its page. */
    int SLOT_BYTES = 12;

    /** About what it costs to keep. */
    default int memoryBytes() {
        return SLOT_BYTES;
    }

    static PublishedChunk of(Snapshot snapshot) {
        return snapshot.revision() == 0 && snapshot.voxels().hasUniform()
                ? new Uniform(snapshot.voxels().getUniform())
                : Encoded.of(snapshot);
    }

    /** A chunk that is available, in the form that can take deltas and be expanded. */
    static Encoded encoded(ChunkPos pos, PublishedChunk chunk) {
        return chunk instanceof Uniform uniform
                ? Encoded.of(new Snapshot(pos, 0, VoxelCodec.uniform(uniform.block())))
                : (Encoded) chunk;
    }

    /** Never edited, and one block throughout. */
    record Uniform(int block) implements PublishedChunk {}

    /** Its stored record is damaged. */
    record Unavailable() implements PublishedChunk {}

    /**
     * The chunk at some revision and the deltas since, each as the very bytes that a socket gets. So a chunk is
     * encoded once however many are sent it, and a busy one is not encoded anew for each.
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or written to, and shared on purpose.
    record Encoded(byte[] frame, List<byte[]> deltaFrames, long revision, int memoryBytes) implements PublishedChunk {
        private static final int OBJECT_BYTES = 52;

        static Encoded of(Snapshot snapshot) {
            Chunk chunk = Chunk.newBuilder()
                    .setAt(snapshot.chunk().toWire())
                    .setRevision(snapshot.revision())
                    .setVoxels(snapshot.voxels())
                    .build();
            byte[] frame = Frames.of(ServerMessage.newBuilder().setChunk(chunk).build());
            return new Encoded(frame, List.of(), snapshot.revision(), SLOT_BYTES + OBJECT_BYTES + frame.length);
        }

        /** The same base with another tail. */
        Encoded withDeltas(List<byte[]> frames, long revisionAfter) {
            int bytes = SLOT_BYTES + OBJECT_BYTES + frame.length;
            for (byte[] delta : frames) {
                bytes += OBJECT_BYTES + delta.length;
            }
            return new Encoded(frame, frames, revisionAfter, bytes);
        }

        /** The voxels before the deltas. */
        Voxels base() {
            return parse(frame).getChunk().getVoxels();
        }

        /** The voxels after the deltas. Too slow to do in bulk on the world's thread. */
        public char[] expand() {
            char[] voxels = VoxelCodec.decode(base());
            for (byte[] delta : deltaFrames) {
                Changes.apply(parse(delta).getDelta(), voxels);
            }
            return voxels;
        }

        private static ServerMessage parse(byte[] frame) {
            try {
                return ServerMessage.parseDelimitedFrom(new ByteArrayInputStream(frame));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
