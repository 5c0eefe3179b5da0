package dev.loam.server.world;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.UnsafeByteOperations;
import dev.loam.protocol.Changes;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ContentHash;
import dev.loam.protocol.Frames;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.Chunk;
import dev.loam.protocol.v1.Datum;
import dev.loam.protocol.v1.Delta;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.protocol.v1.Voxels;
import dev.loam.server.storage.Snapshot;
import dev.loam.server.storage.StateEntries;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.storage.format.StoredState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What clients may see of a chunk, which is only ever what a crash could not take back. Immutable. */
public sealed interface PublishedChunk {
    /** A chunk's share of its page. */
    int SLOT_BYTES = 12;

    /** About what it costs to keep. */
    default int memoryBytes() {
        return SLOT_BYTES;
    }

    static PublishedChunk of(Snapshot snapshot) {
        return snapshot.revision() == 0
                        && snapshot.state().getRevision() == 0
                        && snapshot.voxels().hasUniform()
                ? Uniform.of(snapshot.voxels().getUniform())
                : Encoded.of(snapshot);
    }

    /** A chunk that is available, in the form that can take deltas and be expanded. */
    static Encoded encoded(ChunkPos pos, PublishedChunk chunk) {
        return chunk instanceof Uniform uniform
                ? Encoded.of(new Snapshot(pos, 0, VoxelCodec.uniform(uniform.block())))
                : (Encoded) chunk;
    }

    /** Never changed, with no state of the game's, and one block throughout. */
    record Uniform(int block) implements PublishedChunk {
        /** Most of a view is uniform, and one object for each block spares a cache miss for each such chunk sent. */
        private static final Map<Integer, Uniform> SHARED = new ConcurrentHashMap<>();

        static Uniform of(int block) {
            return SHARED.computeIfAbsent(block, Uniform::new);
        }
    }

    /** Its stored record is damaged. */
    record Unavailable() implements PublishedChunk {}

    /**
     * The chunk at some revision, as the very bytes that a socket gets, and the short tail of deltas since. So a chunk
     * is encoded once however many are sent it, and a busy one is not encoded anew for each.
     */
    final class Encoded implements PublishedChunk {
        private static final int OVERHEAD_BYTES = SLOT_BYTES + 60;
        private static final int DELTA_OVERHEAD_BYTES = 200;

        private final byte[] baseFrame;
        private final List<Delta> tail;
        private final long revision;
        private final StoredState state;
        private final int baseBytes;
        private final int memoryBytes;

        /** Null until a client that keeps chunks needs it. Threads that race to set it set the same. */
        private volatile @Nullable ByteString hash;

        private Encoded(
                byte[] baseFrame, List<Delta> tail, long revision, StoredState state, int baseBytes, int memoryBytes) {
            this.baseFrame = baseFrame;
            this.tail = tail;
            this.revision = revision;
            this.state = state;
            this.baseBytes = baseBytes;
            this.memoryBytes = memoryBytes;
        }

        static Encoded of(Snapshot snapshot) {
            Chunk.Builder chunk = Chunk.newBuilder()
                    .setAt(snapshot.chunk().toWire())
                    .setRevision(snapshot.revision())
                    .setVoxels(snapshot.voxels());
            int bytes = OVERHEAD_BYTES;
            if (snapshot.state().getEntriesCount() > 0) {
                List<StateEntry> entries = snapshot.state().getEntriesList();
                chunk.addAllData(StateEntries.shared(entries));
                bytes += entries.stream().mapToInt(StateEntries::memoryBytes).sum();
            }
            byte[] frame = Frames.of(ServerMessage.newBuilder().setChunk(chunk).build());
            bytes += frame.length;
            return new Encoded(frame, List.of(), snapshot.revision(), snapshot.state(), bytes, bytes);
        }

        static int memoryBytes(Delta delta) {
            return DELTA_OVERHEAD_BYTES * (1 + delta.getDataCount()) + delta.getSerializedSize();
        }

        /** The same base with another tail. */
        Encoded withTail(List<Delta> deltas, long revisionAfter) {
            int bytes = baseBytes;
            for (Delta delta : deltas) {
                bytes += memoryBytes(delta);
            }
            Encoded next = new Encoded(baseFrame, deltas, revisionAfter, state, baseBytes, bytes);
            next.hash = hash;
            return next;
        }

        public List<Delta> tail() {
            return tail;
        }

        public long revision() {
            return revision;
        }

        /** The game's state as of the base, which is for the server alone. */
        public StoredState state() {
            return state;
        }

        @Override
        public int memoryBytes() {
            return memoryBytes;
        }

        /** The {@link ContentHash} of the base's voxels; empty if they are uniform, and so shorter than a hash. */
        public ByteString hash() {
            ByteString known = hash;
            if (known == null) {
                Voxels voxels = base().getVoxels();
                known = voxels.hasEncoded() ? ContentHash.of(voxels.getEncoded()) : ByteString.EMPTY;
                hash = known;
            }
            return known;
        }

        /** Whether the base's voxels and the revision are surely all that a client is told. */
        public boolean isVoxelsAlone() {
            return tail.isEmpty() && state.getEntriesCount() == 0;
        }

        /** {@link #whole}, as a socket carries it. */
        public byte[] frame() {
            return tail.isEmpty()
                    ? baseFrame
                    : Frames.of(ServerMessage.newBuilder().setChunk(whole()).build());
        }

        /** Base and tail go in one message, so that no client shows the base's older blocks in between. */
        public Chunk whole() {
            Chunk.Builder chunk = base().toBuilder();
            for (Delta delta : tail) {
                for (int i = 0; i < delta.getChangesCount(); i++) {
                    chunk.addChanges(delta.getChanges(i));
                }
            }
            if (tail.stream().anyMatch(delta -> delta.getDataCount() > 0)) {
                Map<Datum, Datum> latest = new LinkedHashMap<>();
                Stream.concat(
                                chunk.getDataList().stream(),
                                tail.stream().flatMap(delta -> delta.getDataList().stream()))
                        .forEach(datum ->
                                latest.put(datum.toBuilder().clearValue().build(), datum));
                latest.values().removeIf(datum -> !datum.hasValue());
                chunk.clearData().addAllData(latest.values()).setRevision(revision - chunk.getChangesCount());
            }
            return chunk.build();
        }

        /** The voxels at the latest revision. Too slow to do in bulk on the world's thread. */
        public char[] expand() {
            char[] voxels = VoxelCodec.decode(base().getVoxels());
            tail.forEach(delta -> Changes.apply(delta, voxels));
            return voxels;
        }

        /** Its voxels are a view of the frame, and not a copy. */
        Chunk base() {
            try {
                CodedInputStream frame =
                        UnsafeByteOperations.unsafeWrap(baseFrame).newCodedInput();
                frame.enableAliasing(true);
                frame.pushLimit(frame.readRawVarint32());
                return ServerMessage.parseFrom(frame).getChunk();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
