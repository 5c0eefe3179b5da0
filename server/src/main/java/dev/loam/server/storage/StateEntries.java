package dev.loam.server.storage;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.v1.Datum;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.storage.format.StoredEntry;
import dev.loam.server.storage.format.StoredState;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What can be done with a game's stored state without knowing the game. {@code records.proto} gives the format. */
public final class StateEntries {
    /** The number of data that belongs to no block. */
    public static final int NO_BLOCK = -1;

    public static final int WORDS_PER_POSE = 8;

    /** A column's data is that of a chunk of air in this layer, far below any world. */
    public static final long COLUMN_LAYER = -(1L << 40);

    private static final int OVERHEAD_BYTES = 160;

    /** What identifies an entry among those of its chunk. */
    public record Id(int kind, long number, String name) {
        public static Id of(StateEntry entry) {
            return new Id(entry.getKindValue(), entry.getNumber(), entry.getName());
        }
    }

    private StateEntries() {}

    /** The state after some changes, which are in order. */
    public static StoredState fold(StoredState state, Collection<StateEntry> changes, long revision) {
        if (revision == state.getRevision()) {
            return state;
        }
        Map<Id, StateEntry> entries = new LinkedHashMap<>();
        state.getEntriesList().forEach(entry -> entries.put(Id.of(entry), entry));
        changes.forEach(entry -> entries.put(Id.of(entry), entry));
        entries.values().removeIf(StateEntry::getRemoved);
        return StoredState.newBuilder()
                .setRevision(revision)
                .addAllEntries(entries.values())
                .build();
    }

    /** Says which columns of a page in {@link #COLUMN_LAYER} have ever had data. */
    public static StoredEntry columns(PagePos page, long slots) {
        return StoredEntry.newBuilder()
                .setChunk(page.chunk(0).toWire())
                .setEntry(
                        StateEntry.newBuilder().setKind(StateEntry.Kind.COLUMNS).setTime(slots))
                .build();
    }

    /** Those of the entries that clients are sent, as they are sent. */
    public static List<Datum> shared(Collection<StateEntry> entries) {
        return entries.stream()
                .filter(StateEntry::getShared)
                .map(StateEntries::toWire)
                .toList();
    }

    /** About what an entry costs to keep. */
    public static int memoryBytes(StateEntry entry) {
        return OVERHEAD_BYTES + entry.getSerializedSize();
    }

    public static void verify(Collection<StateEntry> entries) throws CorruptionException {
        for (StateEntry entry : entries) {
            if (!entry.getRemoved() && !isWellFormed(entry)) {
                throw new CorruptionException("its entry of the kind " + entry.getKind() + " is malformed");
            }
        }
    }

    private static boolean isWellFormed(StateEntry entry) {
        return switch (entry.getKind()) {
            case DATA -> entry.getNumber() >= NO_BLOCK && entry.getNumber() < ChunkPos.VOLUME;
            case UPDATES -> hasIndices(entry, 1, 0);
            case CONNECTIONS -> entry.getNumber() >>> ChunkPos.SHIFT == 0 && entry.getWordsCount() == ChunkPos.SIZE;
            case POSES -> hasIndices(entry, WORDS_PER_POSE, 2);
            case INBOX -> entry.getDataList().stream().allMatch(part -> hasIndices(part, 2, 0));
            case CLOCK, ENTITY, ACTIVITY, LAST_ENTITY, COLUMNS, TICKET_REQUEST, LAST_REQUEST -> true;
            case UNRECOGNIZED -> false;
        };
    }

    /** Whether the words come in whole groups, each with a block's index at an offset. */
    private static boolean hasIndices(StateEntry entry, int group, int offset) {
        return entry.getWordsCount() % group == 0
                && IntStream.range(0, entry.getWordsCount() / group)
                        .allMatch(
                                i -> Integer.compareUnsigned(entry.getWords(i * group + offset), ChunkPos.VOLUME) < 0);
    }

    private static Datum toWire(StateEntry entry) {
        Datum.Builder datum = Datum.newBuilder().setKey(entry.getName());
        if (entry.getNumber() != NO_BLOCK) {
            datum.setVoxel((int) entry.getNumber());
        }
        if (!entry.getRemoved()) {
            datum.setValue(entry.getValue());
        }
        return datum.build();
    }
}
