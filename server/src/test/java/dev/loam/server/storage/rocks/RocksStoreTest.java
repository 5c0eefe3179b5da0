package dev.loam.server.storage.rocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.loam.server.storage.CorruptionException;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.StoreFiles;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.WorldStore;
import dev.loam.server.storage.Write;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocksdb.MutableColumnFamilyOptions;
import org.rocksdb.RocksDB;

class RocksStoreTest {
    private static final long MEMORY_BYTES = 8 << 20;
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int VALUE_BYTES = 1000;

    @TempDir
    Path dir;

    private Path path;

    @BeforeEach
    void createStore() throws Exception {
        RocksDB.loadLibrary();
        path = dir.resolve("store");
        RocksStore.create(path);
    }

    @Test
    void anyBatchOfKeysReadsAsEachKeyDoesAlone() throws Exception {
        Random random = new Random(1);
        Set<Integer> stored = new HashSet<>();
        for (int round = 0; round < 3; round++) {
            try (RocksStore store = RocksStore.open(path, MEMORY_BYTES)) {
                List<Write> writes = new ArrayList<>();
                for (int n : random.ints(400, 0, 1000).toArray()) {
                    writes.add(stored.add(n) || !stored.remove(n) ? put(n) : Write.delete(Table.CHUNK, key(n)));
                }
                store.write(writes);
                for (int batch = 0; batch < 100; batch++) {
                    int from = random.nextInt(1000);
                    int[] wanted = random.ints(random.nextInt(70), from, from + 1 + random.nextInt(500))
                            .toArray();
                    assertThat(read(store, IntStream.of(wanted)))
                            .containsExactlyElementsOf(IntStream.of(wanted)
                                    .mapToObj(n -> stored.contains(n) ? value(n) : null)
                                    .toList());
                }
            }
        }
    }

    @Test
    void unsyncedWritesAreReadAtOnceAndSurviveACrashOnceSynced() throws Exception {
        Path crashed;
        try (RocksStore store = RocksStore.open(path, MEMORY_BYTES)) {
            store.writeUnsynced(puts(0, 2));
            assertThat(read(store, IntStream.of(0, 1))).containsExactly(value(0), value(1));
            store.call(database -> {
                database.rocks().disableFileDeletions(); // Or one could go while the folder is copied.
                return true;
            });
            store.sync();
            crashed = StoreFiles.copy(path, dir.resolve("crashed"));
        }
        try (RocksStore store = RocksStore.open(crashed, MEMORY_BYTES)) {
            assertThat(read(store, IntStream.of(0, 1))).containsExactly(value(0), value(1));
        }
    }

    @Test
    void aScanSeesOnlyItsTableAndPrefix() throws Exception {
        try (RocksStore store = RocksStore.open(path, MEMORY_BYTES)) {
            store.write(List.of(put(255), put(257), put(256), put(512), new Write(Table.BAN, key(258), value(0))));
            List<byte[]> seen = new ArrayList<>();
            store.scan(Table.CHUNK, new byte[] {0, 0, 1}, (key, value) -> seen.add(key));
            assertThat(seen).containsExactly(key(256), key(257));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 250_000, 495_000})
    void aDamagedBlockIsNeverAbsentAndAScanGoesPastIt(int offset) throws Exception {
        try (RocksStore store = RocksStore.open(path, MEMORY_BYTES)) {
            store.write(puts(0, 490));
        }
        StoreFiles.flip(StoreFiles.largest(path, ".sst"), offset);
        try (RocksStore store = RocksStore.open(path, MEMORY_BYTES)) {
            assertThatThrownBy(() -> read(store, IntStream.range(0, 490))).isInstanceOf(CorruptionException.class);
            List<byte[]> readable = new ArrayList<>();
            for (int n = 0; n < 490; n++) {
                try {
                    assertThat(read(store, IntStream.of(n))).containsExactly(value(n));
                    readable.add(key(n));
                } catch (CorruptionException e) {
                    assertThat(e).hasMessageContaining("checksum");
                }
            }
            List<byte[]> seen = new ArrayList<>();
            List<WorldStore.Gap> gaps = new ArrayList<>();
            store.scanPastDamage(Table.CHUNK, (key, value) -> seen.add(key), gaps::add);
            assertThat(gaps).hasSize(1);
            assertThat(seen).hasSizeBetween(470, 489).containsExactlyElementsOf(readable);
        }
    }

    @Test
    void writingGoesOnAfterACompactionMeetsADamagedBlock() throws Exception {
        try (RocksStore store = RocksStore.open(path, MEMORY_BYTES)) {
            store.write(puts(0, 200));
        }
        StoreFiles.flip(StoreFiles.largest(path, ".sst"), 100_000);
        try (RocksStore store = RocksStore.open(path, MEMORY_BYTES)) {
            List<Write> overlapping = puts(0, 500);
            for (int i = 0; i < 40; i++) {
                store.write(overlapping);
            }
            assertThat(read(store, IntStream.of(499))).containsExactly(value(499));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"cut", "zeroed", "holed"})
    void aTornLastWriteIsDroppedWhole(String how) throws Exception {
        Path crashed = crashAfterThreeWrites(100);
        Path log = StoreFiles.largest(crashed, ".log");
        byte[] bytes = Files.readAllBytes(log);
        switch (how) {
            case "cut" -> bytes = Arrays.copyOf(bytes, bytes.length - 700);
            case "zeroed" -> Arrays.fill(bytes, bytes.length - 700, bytes.length, (byte) 0);
            default -> Arrays.fill(bytes, bytes.length - 60_000, bytes.length - 56_000, (byte) 0);
        }
        Files.write(log, bytes);
        try (RocksStore store = RocksStore.open(crashed, MEMORY_BYTES)) {
            assertThat(read(store, IntStream.of(0, 1, 2, 101))).containsExactly(value(0), value(1), null, null);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5, 6, 500, 1500})
    void damageBeforeTheLastWriteIsRefusedAndLeftAsItIs(int offset) throws Exception {
        Path crashed = crashAfterThreeWrites(1);
        Path log = StoreFiles.largest(crashed, ".log");
        StoreFiles.flip(log, offset);
        byte[] before = Files.readAllBytes(log);
        assertThatThrownBy(() -> RocksStore.open(crashed, MEMORY_BYTES)).isInstanceOf(CorruptionException.class);
        assertThat(log).hasBinaryContent(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {".log", ".sst", "CURRENT"})
    void aMissingFileIsRefused(String suffix) throws Exception {
        try (RocksStore store = RocksStore.open(path, MEMORY_BYTES)) {
            store.write(puts(500, 510));
        }
        Path crashed = crashAfterThreeWrites(1);
        Files.delete(StoreFiles.largest(crashed, suffix));
        assertThatThrownBy(() -> RocksStore.open(crashed, MEMORY_BYTES)).isInstanceOf(StorageException.class);
    }

    @Test
    void closingEndsCallsInProgressWithAnError() throws Exception {
        RocksStore store = RocksStore.open(path, MEMORY_BYTES);
        AtomicInteger rounds = new AtomicInteger();
        List<CompletableFuture<Void>> callers = IntStream.range(0, 2)
                .mapToObj(i -> inThread(() -> assertThatThrownBy(() -> {
                            while (true) {
                                store.write(puts(0, 20));
                                read(store, IntStream.range(0, 64));
                                store.scan(Table.CHUNK, new byte[0], (key, value) -> {});
                                rounds.incrementAndGet();
                            }
                        })
                        .hasMessage("the store is closed")))
                .toList();
        await().until(() -> rounds.get() > 10);
        store.close();
        store.close();
        callers.forEach(CompletableFuture::join);
    }

    @Test
    void closingEndsACheckpointAndAWriteThatWaitForAFlushThatNeverComes() throws Exception {
        RocksStore store = RocksStore.open(path, MEMORY_BYTES);
        store.write(List.of(put(0)));
        store.call(database -> {
            database.rocks().pauseBackgroundWork();
            return true;
        });
        Future<?> checkpoint = onItsOwnThread(() -> store.checkpoint(dir.resolve("checkpoint")));
        awaitProperty(store, "rocksdb.num-immutable-mem-table");
        Future<?> writing = onItsOwnThread(() -> {
            for (int batch = 1; batch < 1000; batch++) {
                store.write(IntStream.range(500 * batch, 500 * (batch + 1))
                        .mapToObj(n -> put(n))
                        .toList());
            }
        });
        awaitProperty(store, "rocksdb.is-write-stopped");

        assertThat(onItsOwnThread(store::close)).succeedsWithin(PATIENCE);
        assertThatThrownBy(checkpoint::get).hasCauseInstanceOf(StorageException.class);
        assertThatThrownBy(writing::get).hasCauseInstanceOf(StorageException.class);
        try (RocksStore again = RocksStore.open(path, MEMORY_BYTES)) {
            assertThat(read(again, IntStream.of(0, 500))).containsExactly(value(0), value(500));
        }
    }

    private static void awaitProperty(RocksStore store, String name) {
        await().atMost(PATIENCE)
                .until(() -> store.call(database -> database.rocks().getAggregatedLongProperty(name)) > 0);
    }

    private static Future<?> onItsOwnThread(Body job) {
        FutureTask<Boolean> task = new FutureTask<>(() -> {
            job.run();
            return true;
        });
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    @Test
    void memoryStaysWithinItsBudget() throws Exception {
        try (RocksStore store = RocksStore.open(path, MEMORY_BYTES)) {
            for (int from = 0; from < 24_000; from += 200) {
                store.write(puts(from, from + 200));
                read(store, IntStream.range(from / 2, from / 2 + 200));
                long used = store.call(database -> database.tuning().cacheBytesInUse());
                assertThat(used).isBetween(1L, MEMORY_BYTES);
            }
        }
    }

    @Test
    @Tag("system")
    void aFullDiskSparesReadsAndWritingResumesByItself() throws Exception {
        Path disk = Files.createDirectory(dir.resolve("disk"));
        run("mount", "-t", "tmpfs", "-o", "size=24m", "tmpfs", disk.toString());
        try {
            RocksStore.create(disk.resolve("store"));
            int written = 0;
            try (RocksStore store = RocksStore.open(disk.resolve("store"), MEMORY_BYTES)) {
                store.write(puts(0, 100));
                AtomicBoolean done = new AtomicBoolean();
                CompletableFuture<Void> reader = inThread(() -> {
                    while (!done.get()) {
                        assertThat(read(store, IntStream.of(3, 4))).containsExactly(value(3), value(4));
                    }
                });
                for (int spare : new int[] {0, 300_000, 1_500_000, 3_000_000}) {
                    Files.write(
                            disk.resolve("ballast"),
                            new byte[(int) disk.toFile().getUsableSpace() - spare]);
                    while (tryWrite(store, written)) {
                        written += 50;
                    }
                    assertThat(store.isWritable()).isFalse();
                    Files.delete(disk.resolve("ballast"));
                    int next = written;
                    await().atMost(Duration.ofSeconds(30)).until(() -> tryWrite(store, next));
                }
                done.set(true);
                reader.join();
            }
            try (RocksStore store = RocksStore.open(disk.resolve("store"), MEMORY_BYTES)) {
                assertThat(read(store, IntStream.range(0, written + 50))).doesNotContainNull();
            }
        } finally {
            run("umount", "--lazy", disk.toString());
        }
    }

    @Test
    @Tag("system")
    void aCheckpointOnANearlyFullDiskIsRefusedAndWritingGoesOn() throws Exception {
        Path disk = Files.createDirectory(dir.resolve("disk"));
        run("mount", "-t", "tmpfs", "-o", "size=24m", "tmpfs", disk.toString());
        try {
            RocksStore.create(disk.resolve("store"));
            try (RocksStore store = RocksStore.open(disk.resolve("store"), MEMORY_BYTES)) {
                store.write(puts(0, 600));
                Path target = disk.resolve("checkpoint");
                Path ballast = Files.write(
                        disk.resolve("ballast"), new byte[(int) disk.toFile().getUsableSpace() - 300_000]);

                assertThatThrownBy(() -> store.checkpoint(target)).hasMessageContaining("no room to flush");
                store.write(puts(600, 610));
                Files.delete(ballast);
                store.checkpoint(target);
            }
        } finally {
            run("umount", "--lazy", disk.toString());
        }
    }

    /** It waits out the store's patience. */
    @Test
    @Tag("system")
    void aCheckpointIsRefusedWhileCompactionIsStuck() throws Exception {
        try (RocksStore store = RocksStore.open(path, MEMORY_BYTES)) {
            setCompacting(store, false);
            for (int file = 1; file < Tuning.MAX_LEVEL_0_FILES; file++) {
                store.write(puts(0, 2));
                store.sync();
            }
            Path target = dir.resolve("checkpoint");

            assertThatThrownBy(() -> store.checkpoint(target)).hasMessageContaining("compaction is stuck");
            setCompacting(store, true);
            store.checkpoint(target);
        }
    }

    private static void setCompacting(RocksStore store, boolean on) throws StorageException {
        store.call(database -> {
            MutableColumnFamilyOptions options = MutableColumnFamilyOptions.builder()
                    .setDisableAutoCompactions(!on)
                    .build();
            database.rocks().setOptions(database.family(Table.CHUNK), options);
            return true;
        });
    }

    private static boolean tryWrite(RocksStore store, int from) {
        try {
            store.write(puts(from, from + 50));
            return true;
        } catch (StorageException e) {
            assertThat(e).isNotInstanceOf(CorruptionException.class);
            return false;
        }
    }

    private static void run(String... command) throws Exception {
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    }

    private interface Body {
        void run() throws Exception;
    }

    private static CompletableFuture<Void> inThread(Body body) {
        Runnable task = () -> {
            try {
                body.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        };
        return CompletableFuture.runAsync(task, each -> new Thread(each).start());
    }

    private Path crashAfterThreeWrites(int recordsInLast) throws Exception {
        try (RocksStore store = RocksStore.open(path, MEMORY_BYTES)) {
            store.write(puts(0, 1));
            store.write(puts(1, 2));
            store.write(puts(2, 2 + recordsInLast));
            return StoreFiles.copy(path, dir.resolve("crashed"));
        }
    }

    private static List<byte[]> read(RocksStore store, IntStream numbers) throws StorageException {
        return store.read(Table.CHUNK, numbers.mapToObj(RocksStoreTest::key).toList());
    }

    private static List<Write> puts(int from, int to) {
        return IntStream.range(from, to).mapToObj(RocksStoreTest::put).toList();
    }

    private static Write put(int n) {
        return new Write(Table.CHUNK, key(n), value(n));
    }

    private static byte[] key(int n) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(n).array();
    }

    private static byte[] value(int n) {
        byte[] value = new byte[VALUE_BYTES];
        new Random(n).nextBytes(value);
        return value;
    }
}
