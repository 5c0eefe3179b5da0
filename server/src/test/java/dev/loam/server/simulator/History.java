package dev.loam.server.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Parser;
import dev.loam.protocol.Changes;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.v1.Delta;
import dev.loam.server.api.Generator;
import dev.loam.server.fixture.MemoryStore;
import dev.loam.server.storage.BlockTable;
import dev.loam.server.storage.CorruptionException;
import dev.loam.server.storage.Envelope;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.format.JournalEntry;
import dev.loam.server.terrain.Generators;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Every change that has ever reached the journal, by chunk and in order, as seen from the disk's side. This is what no
 * crash may take back, and all that a client may be shown.
 */
final class History {
    static final Keys KEYS = new Keys(Protocol.DEFAULT_WORLD);

    private static final Generator FLAT = Generators.create("flat", 0, new BlockTable(List.of())::register);

    private final Map<ChunkPos, List<Integer>> changes = new LinkedHashMap<>();
    private final List<Consumer<List<Delta>>> listeners = new ArrayList<>();

    History(MemoryStore store) {
        store.listen(batch -> batch.stream()
                .filter(write -> write.table() == Table.JOURNAL && write.value() != null)
                .forEach(write -> add(open(write.key(), write.value(), JournalEntry.parser()))));
    }

    static <T> T open(byte[] key, byte[] value, Parser<T> parser) {
        try {
            return Envelope.open(key, value, parser);
        } catch (CorruptionException e) {
            throw new AssertionError("the server wrote a damaged record", e);
        }
    }

    /** The listener hears the deltas of each entry once, just before they are added. */
    void listen(Consumer<List<Delta>> listener) {
        listeners.add(listener);
    }

    Set<ChunkPos> chunks() {
        return changes.keySet();
    }

    List<Integer> of(ChunkPos chunk) {
        return changes.getOrDefault(chunk, List.of());
    }

    char[] voxels(ChunkPos chunk, long revision) {
        char[] voxels = new char[ChunkPos.VOLUME];
        int uniform = FLAT.generate(chunk, voxels);
        if (uniform != Generator.FILLED) {
            Arrays.fill(voxels, (char) uniform);
        }
        of(chunk).subList(0, (int) revision).forEach(change -> Changes.apply(change, voxels));
        return voxels;
    }

    void requireVoxels(ChunkPos chunk, long revision, char[] voxels) {
        assertThat(Arrays.mismatch(voxels, voxels(chunk, revision)))
                .as("the first wrong voxel of %s at revision %d", chunk, revision)
                .isEqualTo(-1);
    }

    /** Whether these very changes are there, at these revisions. */
    boolean has(Delta delta) {
        List<Integer> all = of(ChunkPos.from(delta.getChunk()));
        int end = (int) Changes.revisionAfter(delta);
        return end <= all.size()
                && all.subList((int) delta.getFromRevision(), end).equals(delta.getChangesList());
    }

    private void add(JournalEntry entry) {
        if (entry.getDeltasList().stream().allMatch(this::has)) {
            return; // A write that seemed to fail is being repeated.
        }
        listeners.forEach(listener -> listener.accept(entry.getDeltasList()));
        for (Delta delta : entry.getDeltasList()) {
            ChunkPos chunk = ChunkPos.from(delta.getChunk());
            assertThat(delta.getFromRevision())
                    .as("the next revision of %s", chunk)
                    .isEqualTo(of(chunk).size());
            changes.computeIfAbsent(chunk, key -> new ArrayList<>()).addAll(delta.getChangesList());
        }
    }
}
