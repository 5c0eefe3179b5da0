package dev.loam.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.loam.protocol.ContentHash;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ChunkCacheTest {
    private static final long SIZE = ChunkCache.MIN_BYTES;

    @TempDir
    Path folder;

    /** The other process. It starts to write when its input ends. */
    public static void main(String[] args) throws IOException {
        try (ChunkCache cache = ChunkCache.open(Path.of(args[0]))) {
            System.out.println();
            System.in.readAllBytes();
            chunks(2, 3000).forEach(cache::keep);
        }
    }

    @Test
    void itStaysWithinItsSizeAndKeepsWhatIsNewOrInUse() throws IOException {
        List<ByteString> home = chunks(0, 50);
        try (ChunkCache cache = ChunkCache.open(folder, SIZE)) {
            home.forEach(cache::keep);
            for (int trip = 1; trip <= 20; trip++) {
                chunks(trip, 200).forEach(cache::keep);
                assertThat(found(cache, home)).hasSameSizeAs(home);
            }
        }
        try (ChunkCache cache = ChunkCache.open(folder, SIZE)) {
            assertThat(found(cache, chunks(20, 200))).hasSize(200);
            assertThat(found(cache, chunks(1, 200))).isEmpty();
        }
        assertThat(Files.size(file())).isLessThanOrEqualTo(SIZE);
    }

    @Test
    void aSmallerSizeShrinksIt() throws IOException {
        try (ChunkCache cache = ChunkCache.open(folder, 4 * SIZE)) {
            chunks(1, 3000).forEach(cache::keep);
        }
        assertWorks();
        assertThat(Files.size(file())).isLessThanOrEqualTo(SIZE);
    }

    /** A crash leaves some writes undone or the file cut short, which are kinds of damage. */
    @Test
    void damageAnywhereCostsOnlyMissesAndHeals() throws IOException {
        Random random = new Random(1);
        assertWorks();
        for (int round = 0; round < 24; round++) {
            try (RandomAccessFile file = new RandomAccessFile(file().toFile(), "rw")) {
                byte[] junk = new byte[1 << random.nextInt(3, 21)];
                if (random.nextBoolean()) {
                    random.nextBytes(junk);
                }
                file.seek(round % 2 == 0 ? 0 : random.nextLong(file.length()));
                file.write(junk);
                if (round % 3 == 0) {
                    file.setLength(random.nextLong(file.length()));
                }
            }
            assertWorks();
        }
    }

    @Test
    void twoProcessesWriteAtOnceAndLoseNothing() throws Exception {
        Process other = start(getClass(), folder);
        try (ChunkCache cache = ChunkCache.open(folder)) {
            assertThat(other.getInputStream().read()).isNotNegative();
            other.getOutputStream().close();
            for (int seed = 10; seed < 20; seed++) {
                chunks(seed, 500).forEach(cache::keep);
            }
            assertThat(other.waitFor()).isZero();
            assertThat(found(cache, chunks(2, 3000))).hasSize(3000);
            for (int seed = 10; seed < 20; seed++) {
                assertThat(found(cache, chunks(seed, 500))).hasSize(500);
            }
        } finally {
            other.destroyForcibly();
        }
    }

    @Test
    void aProcessThatKeepsTheLockStopsOnlyWrites() throws Exception {
        Path path = folder.resolve("file");
        List<ByteString> chunks = chunks(1, 2);
        try (CacheFile file = new CacheFile(path, SIZE, Duration.ofMillis(20))) {
            file.put(chunks.get(0));
            Process other = start(Paused.class, path);
            try {
                assertThat(other.getInputStream().read()).isNotNegative();
                assertThatThrownBy(() -> file.put(chunks.get(1))).hasMessageContaining("locked");
                assertThat(file.get(ContentHash.of(chunks.get(0)))).isEqualTo(chunks.get(0));
            } finally {
                other.destroyForcibly().waitFor();
            }
            file.put(chunks.get(1));
            assertThat(file.get(ContentHash.of(chunks.get(1)))).isEqualTo(chunks.get(1));
        }
    }

    @Test
    void aClosedCacheHasNothing() throws IOException {
        ChunkCache cache = ChunkCache.open(folder);
        cache.close();
        chunks(1, 1).forEach(cache::keep);
        assertThat(found(cache, chunks(1, 1))).isEmpty();
    }

    /** A process that has been paused in the middle of a write, until its input ends. */
    static final class Paused {
        public static void main(String[] args) throws IOException {
            try (RandomAccessFile file = new RandomAccessFile(args[0], "rw")) {
                System.out.println(file.getChannel().lock());
                System.in.readAllBytes();
            }
        }
    }

    private static Process start(Class<?> main, Path argument) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        main.getName(),
                        argument.toString())
                .start();
    }

    private void assertWorks() throws IOException {
        List<ByteString> chunks = chunks(7, 100);
        try (ChunkCache cache = ChunkCache.open(folder, SIZE)) {
            assertThat(found(cache, chunks)).isSubsetOf(chunks);
            // A counter that has been set back makes new chunks overwrite some that were just found.
            for (int pass = 0; pass < 3; pass++) {
                chunks.forEach(cache::keep);
            }
            assertThat(found(cache, chunks)).hasSameSizeAs(chunks);
            assertThat(cache.failure()).isEmpty();
        }
    }

    private static Collection<ByteString> found(ChunkCache cache, List<ByteString> chunks) {
        Map<ByteString, ByteString> found =
                cache.find(chunks.stream().map(ContentHash::of).toList()).join();
        found.forEach((hash, voxels) -> assertThat(ContentHash.of(voxels)).isEqualTo(hash));
        return found.values();
    }

    private static List<ByteString> chunks(long seed, int count) {
        Random random = new Random(seed);
        return Stream.generate(() -> {
                    byte[] bytes = new byte[random.nextInt(20, 2000)];
                    random.nextBytes(bytes);
                    return ByteString.copyFrom(bytes);
                })
                .limit(count)
                .toList();
    }

    private Path file() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.findAny().orElseThrow();
        }
    }
}
