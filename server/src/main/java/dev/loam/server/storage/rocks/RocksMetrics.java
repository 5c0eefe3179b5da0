package dev.loam.server.storage.rocks;

import dev.loam.server.storage.StorageException;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;

/** RocksDB's state as gauges, which are read on the scraping thread. */
public final class RocksMetrics {
    private final RocksStore store;
    private final MeterRegistry registry;

    private RocksMetrics(RocksStore store, MeterRegistry registry) {
        this.store = store;
        this.registry = registry;
    }

    public static void bind(RocksStore store, MeterRegistry registry) {
        new RocksMetrics(store, registry).bind();
    }

    private void bind() {
        gauge("writable", "1 unless the latest write failed", database -> store.isWritable() ? 1L : 0L);
        gauge(
                "memory.bytes",
                "Block cache, memtables included",
                database -> database.tuning().cacheBytesInUse());
        gauge("memtable.bytes", "Memory that holds recent writes", sum("size-all-mem-tables"));
        gauge("disk.bytes", "Size of the table files", sum("total-sst-files-size"));
        gauge("compaction.pending.bytes", "What compaction has to rewrite", sum("estimate-pending-compaction-bytes"));
        gauge("compactions.running", "Compactions in progress", single("num-running-compactions"));
        gauge("writes.stopped", "1 while writes wait for a flush or compaction", single("is-write-stopped"));
        gauge("background.errors", "Failed flushes and compactions since opening", single("background-errors"));
    }

    private static RocksStore.Call<Long> sum(String property) {
        return database -> database.rocks().getAggregatedLongProperty("rocksdb." + property);
    }

    private static RocksStore.Call<Long> single(String property) {
        return database -> database.rocks().getLongProperty("rocksdb." + property);
    }

    private void gauge(String name, String description, RocksStore.Call<Long> value) {
        Gauge.builder("loam.rocksdb." + name, () -> read(value))
                .description(description)
                .register(registry);
    }

    private double read(RocksStore.Call<Long> value) {
        try {
            return store.call(value).doubleValue();
        } catch (StorageException e) {
            return Double.NaN;
        }
    }
}
