package dev.loam.server.tools;

import dev.loam.server.storage.Keys;
import dev.loam.server.storage.Progress;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.WorldStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Verifies the records of a store, and changes none. */
public final class Check {
    private static final int MAX_LISTED = 1000;

    static final String STORE_DAMAGE_REMEDY = "RocksDB's own file is damaged, which `loam repair` cannot mend:"
            + " restore a backup, or export the boxes that can be read and import them into a new data folder";

    /** One damaged record, or a stretch of them that cannot be read at all. */
    public record Damage(String table, String record, String cause, String remedy) {}

    /** The records of each table, the number of faults, and the first of those. */
    public record Report(Map<String, Long> records, long damaged, List<Damage> damage) {}

    private final List<Damage> listed = new ArrayList<>();
    private final @Nullable String world;
    private long damaged;

    private Check(@Nullable String world) {
        this.world = world;
    }

    /** Leaves out the other worlds. Players and bans belong to the server, and are always checked. */
    public static Report run(WorldStore store, String world, Progress progress) throws StorageException, ToolException {
        Report report = scan(store, world, progress);
        if (report.damaged == 0 && report.records.getOrDefault(Table.WORLD.label(), 0L) == 0) {
            throw new ToolException("there is no world named " + world);
        }
        return report;
    }

    public static Report run(WorldStore store, Progress progress) throws StorageException {
        return scan(store, null, progress);
    }

    private static Report scan(WorldStore store, @Nullable String world, Progress progress) throws StorageException {
        Check check = new Check(world);
        Inspector inspector = new Inspector(store);
        Map<String, Long> records = new LinkedHashMap<>();
        progress.begin("Checking records", Progress.UNKNOWN);
        for (Table table : Table.values()) {
            records.put(table.label(), 0L);
            store.scanPastDamage(
                    table,
                    (key, value) -> {
                        if (check.leavesOut(table, key)) {
                            return;
                        }
                        inspector
                                .fault(table, key, value)
                                .ifPresent(fault -> check.add(table, RecordName.of(table, key), fault));
                        records.merge(table.label(), 1L, Long::sum);
                        progress.advance(1);
                    },
                    gap -> {
                        if (!check.leavesOut(table, gap)) {
                            check.add(table, describe(table, gap), gap.cause());
                        }
                    });
        }
        return new Report(records, check.damaged, check.listed);
    }

    private boolean leavesOut(Table table, byte[] key) {
        return world != null && table.isPerWorld() && !Keys.worldOf(key).equals(world);
    }

    /** A stretch that cannot be read may hold anything, unless it lies within one world. */
    private boolean leavesOut(Table table, WorldStore.Gap gap) {
        return gap.after() != null
                && gap.before() != null
                && leavesOut(table, gap.after())
                && Keys.worldOf(gap.after()).equals(Keys.worldOf(gap.before()));
    }

    private void add(Table table, RecordName record, String cause) {
        if (damaged++ < MAX_LISTED) {
            listed.add(new Damage(table.label(), record.name(), cause, record.remedy()));
        }
    }

    private static RecordName describe(Table table, WorldStore.Gap gap) {
        return new RecordName(
                "what is stored between " + name(table, gap.after(), "the table's start") + " and "
                        + name(table, gap.before(), "the table's end"),
                STORE_DAMAGE_REMEDY);
    }

    private static String name(Table table, byte @Nullable [] key, String otherwise) {
        return key == null ? otherwise : RecordName.of(table, key).name();
    }
}
