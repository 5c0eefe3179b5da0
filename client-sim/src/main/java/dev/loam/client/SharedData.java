package dev.loam.client;

import com.google.protobuf.ByteString;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.v1.Datum;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the game shares of its data, but for entities'. The connection's event loop writes, and any thread may read. */
public final class SharedData {
    private static final long MAX_BYTES = 256 << 20;
    private static final int DATUM_BYTES = 128;
    private static final int NO_BLOCK = -1;

    private final Map<Slot, ByteString> world = new HashMap<>();
    private final Map<Slot, ByteString> player = new HashMap<>();
    private final Map<ChunkPos, Map<Slot, ByteString>> chunks = new HashMap<>();
    private final Map<ColumnPos, Map<Slot, ByteString>> columns = new HashMap<>();
    private long sizeBytes;

    private record Slot(int voxel, String key) {}

    SharedData() {}

    public synchronized Optional<ByteString> ofWorld(String key) {
        return Optional.ofNullable(world.get(new Slot(NO_BLOCK, key)));
    }

    /** This player's own. */
    public synchronized Optional<ByteString> ofPlayer(String key) {
        return Optional.ofNullable(player.get(new Slot(NO_BLOCK, key)));
    }

    public synchronized Optional<ByteString> of(ColumnPos column, String key) {
        return Optional.ofNullable(columns.getOrDefault(column, Map.of()).get(new Slot(NO_BLOCK, key)));
    }

    public Optional<ByteString> of(ChunkPos chunk, String key) {
        return find(chunk, new Slot(NO_BLOCK, key));
    }

    public Optional<ByteString> of(BlockPos block, String key) {
        return find(block.chunk(), new Slot(block.voxelIndex(), key));
    }

    /** For when the player changes worlds. */
    synchronized void clear() {
        world.clear();
        player.clear();
        chunks.clear();
        columns.clear();
        sizeBytes = 0;
    }

    synchronized void changeWorld(List<Datum> data) {
        apply(world, data);
    }

    synchronized void changePlayer(List<Datum> data) {
        apply(player, data);
    }

    synchronized void change(ChunkPos chunk, List<Datum> data) {
        if (!data.isEmpty()) {
            apply(chunks.computeIfAbsent(chunk, key -> new HashMap<>()), data);
        }
    }

    synchronized void replace(ChunkPos chunk, List<Datum> data) {
        if (!chunks.isEmpty()) {
            uncount(chunks.remove(chunk));
        }
        change(chunk, data);
    }

    synchronized void replace(ColumnPos column, List<Datum> data) {
        uncount(columns.remove(column));
        if (!data.isEmpty()) {
            apply(columns.computeIfAbsent(column, key -> new HashMap<>()), data);
        }
    }

    synchronized void forget(PagePos page, long slots) {
        if (!chunks.isEmpty()) {
            PagePos.forEachSlot(slots, slot -> uncount(chunks.remove(page.chunk(slot))));
        }
    }

    private void uncount(@Nullable Map<Slot, ByteString> gone) {
        if (gone != null) {
            gone.forEach((key, value) -> sizeBytes -= size(key, value));
        }
    }

    private synchronized Optional<ByteString> find(ChunkPos chunk, Slot slot) {
        return Optional.ofNullable(chunks.getOrDefault(chunk, Map.of()).get(slot));
    }

    private void apply(Map<Slot, ByteString> values, List<Datum> data) {
        for (Datum datum : data) {
            Slot slot = new Slot(datum.hasVoxel() ? datum.getVoxel() : NO_BLOCK, datum.getKey());
            sizeBytes -= size(slot, values.remove(slot));
            if (datum.hasValue()) {
                values.put(slot, datum.getValue());
                sizeBytes += size(slot, datum.getValue());
            }
        }
        if (sizeBytes > MAX_BYTES) {
            throw new ProtocolException("the server sent more than " + (MAX_BYTES >> 20) + " MB of data to hold");
        }
    }

    private static int size(Slot slot, @Nullable ByteString value) {
        return value == null ? 0 : DATUM_BYTES + slot.key.length() + value.size();
    }
}
