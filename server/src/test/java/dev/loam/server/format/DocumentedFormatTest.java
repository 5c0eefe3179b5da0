package dev.loam.server.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Changes;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.Delta;
import dev.loam.server.fixture.MemoryStore;
import dev.loam.server.storage.Commit;
import dev.loam.server.storage.Snapshot;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.WorldRecords;
import dev.loam.server.storage.format.JournalEntry;
import dev.loam.server.storage.format.StateEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Holds docs/storage.md to the code. */
class DocumentedFormatTest {
    private static final Pattern LEADING_BYTES = Pattern.compile("(?m)^[0-9a-f]{2}( [0-9a-f]{2})*(?=  |$)");

    private final String manual;

    DocumentedFormatTest() throws IOException {
        manual = Files.readString(Path.of("../docs/storage.md"));
    }

    @Test
    void everyTableAndKindOfEntryHasARow() {
        for (Table table : Table.values()) {
            assertThat(manual).contains("\n| `" + table.name().toLowerCase(Locale.ROOT) + "` |");
        }
        StateEntry.Kind.getDescriptor()
                .getValues()
                .forEach(
                        kind -> assertThat(manual).contains("\n| " + kind.getNumber() + " `" + kind.getName() + "` |"));
    }

    @Test
    void theExampleIsWhatIsWritten() throws StorageException {
        BlockPos dug = new BlockPos(-31, 66, 163);
        Delta.Builder delta = Delta.newBuilder()
                .setChunk(dug.chunk().toWire())
                .setFromRevision(3)
                .addChanges(Changes.pack(dug.voxelIndex(), (char) 0));
        Commit commit = new Commit();
        commit.save(new Snapshot(dug.chunk(), 3, VoxelCodec.uniform(1)));
        commit.journal(7, JournalEntry.newBuilder().addDeltas(delta).build());
        MemoryStore store = new MemoryStore();
        new WorldRecords(store, "main", InstantSource.fixed(Instant.ofEpochMilli(1_800_000_000_000L))).write(commit);

        List<byte[]> written = new ArrayList<>();
        for (Table table : List.of(Table.CHUNK, Table.JOURNAL)) {
            store.scan(table, new byte[0], (key, value) -> written.addAll(List.of(key, value)));
        }
        assertThat(LEADING_BYTES
                        .matcher(manual)
                        .results()
                        .map(MatchResult::group)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(written.stream()
                        .map(HexFormat.ofDelimiter(" ")::formatHex)
                        .collect(Collectors.joining(" ")));
    }
}
