package dev.loam.server.storage.rocks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.server.storage.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Properties;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Cache;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.WALRecoveryMode;
import org.rocksdb.WriteBufferManager;
import org.rocksdb.WriteOptions;

/** RocksDB's settings, and the native objects behind them, which outlive each opening of the database. */
final class Tuning implements AutoCloseable {
    static final int MAX_LEVEL_0_FILES = 36;
    static final int MEMTABLES = 3;

    private static final long MIB = 1 << 20;
    private static final long MAX_MEMTABLE_BYTES = 32 * MIB;

    /** The world caches chunks itself. This only has to keep a block from one batch of its chunks to the next. */
    private static final long MAX_CHUNK_CACHE_BYTES = 4 * MIB;

    /** Chunks load nearest first, so a batch is scattered, and reads a whole block for nearly each one. */
    private static final int BLOCK_BYTES = 4 << 10;

    private static final int BLOOM_BITS_PER_KEY = 10;

    private final Deque<AbstractNativeReference> owned = new ArrayDeque<>();

    private final Cache chunkCache;
    private final Cache cache;
    final DBOptions database;

    /** {@link Database#write} does its own waiting. */
    final WriteOptions synced = own(new WriteOptions().setSync(true).setNoSlowdown(true));

    final WriteOptions unlogged = own(new WriteOptions().setDisableWAL(true).setNoSlowdown(true));

    final ReadOptions cached = own(new ReadOptions());
    final ReadOptions uncached = own(new ReadOptions().setFillCache(false));

    /** One for each table, at its ordinal, and then the one that RocksDB insists on. */
    final List<ColumnFamilyDescriptor> families = new ArrayList<>();

    /** Memtables, indexes and filters are all charged to the block caches, so that their sizes bound the lot. */
    Tuning(long memoryBytes) {
        long memtableBytes = Math.min(memoryBytes / 8, MAX_MEMTABLE_BYTES);
        long chunkCacheBytes = Math.min(memoryBytes / 8, MAX_CHUNK_CACHE_BYTES);
        chunkCache = own(new LRUCache(chunkCacheBytes, 1, false, 0.5));
        cache = own(new LRUCache(memoryBytes - chunkCacheBytes, 2, false, 0.25));

        Properties withoutSetters = new Properties();
        withoutSetters.setProperty("track_and_verify_wals_in_manifest", "true");
        database = own(DBOptions.getDBOptionsFromProps(withoutSetters))
                .setWriteBufferManager(own(new WriteBufferManager(memoryBytes / 2, cache)))
                .setWalRecoveryMode(WALRecoveryMode.TolerateCorruptedTailRecords)
                // All tables flush together, so a quiet one keeps no old log alive.
                .setAtomicFlush(true)
                .setMaxTotalWalSize(2 * memtableBytes)
                .setAllowFAllocate(false)
                .setMaxManifestFileSize(4 * MIB)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setMaxLogFileSize(MIB / 2)
                .setKeepLogFileNum(3)
                .setStatsDumpPeriodSec(0)
                .setStatsPersistPeriodSec(0)
                .setMaxOpenFiles(512)
                .setMaxFileOpeningThreads(2)
                .setEnableWriteThreadAdaptiveYield(false);

        ColumnFamilyOptions chunks = family(memtableBytes, chunkCache);
        ColumnFamilyOptions others = family(memtableBytes, cache);
        for (Table table : Table.values()) {
            families.add(
                    new ColumnFamilyDescriptor(table.label().getBytes(UTF_8), table == Table.CHUNK ? chunks : others));
        }
        families.add(new ColumnFamilyDescriptor(RocksDB.DEFAULT_COLUMN_FAMILY, others));
    }

    boolean compacts() {
        return !families.get(0).getOptions().disableAutoCompactions();
    }

    /** Takes effect at the next opening. Returns whether compaction was on. */
    boolean stopCompacting() {
        boolean wasOn = compacts();
        families.forEach(family -> family.getOptions().setDisableAutoCompactions(true));
        return wasOn;
    }

    long cacheBytesInUse() {
        return cache.getUsage() + chunkCache.getUsage();
    }

    private ColumnFamilyOptions family(long memtableBytes, Cache blocks) {
        return own(new ColumnFamilyOptions())
                .setWriteBufferSize(memtableBytes)
                .setMaxWriteBufferNumber(MEMTABLES)
                // A write that may not be slowed is refused instead, so there is only the one limit.
                .setLevel0SlowdownWritesTrigger(MAX_LEVEL_0_FILES)
                .setLevel0StopWritesTrigger(MAX_LEVEL_0_FILES)
                .setArenaBlockSize(256 << 10)
                // Nearly all bytes are voxels, which arrive compressed.
                .setCompressionType(CompressionType.NO_COMPRESSION)
                .setTableFormatConfig(new BlockBasedTableConfig()
                        .setBlockCache(blocks)
                        .setBlockSize(BLOCK_BYTES)
                        .setFilterPolicy(own(new BloomFilter(BLOOM_BITS_PER_KEY)))
                        .setIndexType(IndexType.kTwoLevelIndexSearch)
                        .setPartitionFilters(true)
                        .setCacheIndexAndFilterBlocks(true));
    }

    private <T extends AbstractNativeReference> T own(T object) {
        owned.push(object);
        return object;
    }

    @Override
    public void close() {
        owned.forEach(AbstractNativeReference::close);
    }
}
