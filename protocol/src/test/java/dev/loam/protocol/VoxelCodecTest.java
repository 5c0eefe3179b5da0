package dev.loam.protocol;

import static dev.loam.protocol.ChunkPos.VOLUME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import dev.loam.protocol.v1.Voxels;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class VoxelCodecTest {
    @Property(tries = 150, seed = "1")
    void anyChunkRoundTrips(@ForAll long seed, @ForAll @IntRange(min = 0, max = 15) int runBits) {
        assertRoundTrips(patchwork(seed, 1 << runBits));
    }

    @Property(tries = 30, seed = "2")
    void repeatsEndWhereAPlainComparisonSays(@ForAll long seed, @ForAll @IntRange(min = 0, max = 15) int runBits) {
        char[] voxels = patchwork(seed, 1 << runBits);
        Repeats repeats = new Repeats();
        repeats.scan(voxels);
        assertBreaks(voxels, 1, repeats.voxel);
        assertBreaks(voxels, ChunkPos.SIZE, repeats.row);
        assertBreaks(voxels, ChunkPos.AREA, repeats.layer);
    }

    @Test
    void aChunkOfAllDifferentBlocksRoundTrips() {
        char[] voxels = new char[VOLUME];
        for (int i = 0; i < VOLUME; i++) {
            voxels[i] = (char) (65535 - i);
        }
        assertRoundTrips(voxels);
    }

    @Test
    void aUniformChunkIsOneBlockId() {
        char[] voxels = new char[VOLUME];
        for (int block : new int[] {0, 65535}) {
            Arrays.fill(voxels, (char) block);
            assertThat(VoxelCodec.encode(voxels)).isEqualTo(VoxelCodec.uniform(block));
            assertRoundTrips(voxels);
        }
    }

    @Test
    void oneOddVoxelSurvivesAtAnyBoundary() {
        for (int at : new int[] {0, 1, 31, 32, 64, 127, 128, 129, 1023, 1024, 16383, 16384, 16385, VOLUME - 1}) {
            char[] voxels = new char[VOLUME];
            voxels[at] = 0x8000;
            assertRoundTrips(voxels);
        }
    }

    @Test
    void runsWrittenFromTheSpecificationDecode() throws IOException {
        char[] voxels = VoxelCodec.decode(content(2, 7, 300, 4, 2, 3, 0, 1, 0, 30, 991, VOLUME - 1025));
        for (int i = 0; i < VOLUME; i++) {
            assertThat((int) voxels[i]).isEqualTo(i % 32 == 0 ? 7 : 300);
        }
    }

    @Test
    void malformedVoxelsAreRefusedWithTheCause() throws IOException {
        assertRefused(VoxelCodec.uniform(65536), "block id");
        assertRefused(VoxelCodec.uniform(-1), "block id");
        assertRefused(Voxels.getDefaultInstance(), "malformed");
        assertRefused(encoded(new byte[] {1, 2, 3}), "malformed");
        assertRefused(content(1, 5, 1, 2), "malformed");
        assertRefused(content(VOLUME + 1), "palette");
        assertRefused(content(1, 65536), "block id");
        assertRefused(content(1, 5, VOLUME + 1), "number of runs");
        assertRefused(content(1, 5, 1, 3, VOLUME - 1), "operation");
        assertRefused(content(1, 5, 1, 2, VOLUME), "length");
        assertRefused(content(1, 5, 1, 2, VOLUME - 2), "cover");
        assertRefused(content(1, 5, 1, 2, VOLUME - 1, 0), "cover");
        assertRefused(content(1, 5, 2, 2, 0, 30, VOLUME - 32), "before its chunk");
        assertRefused(content(1, 5, 2, 2, 1, 1022, VOLUME - 1024), "before its chunk");
    }

    @Test
    void aDecompressionBombIsRefusedAndTheNextChunkDecodes() {
        assertRefused(encoded(Zstd.compress(new byte[32 << 20], 1)), "too small");
        assertRefused(encoded(new byte[1 << 20]), "longer than");
        assertRoundTrips(patchwork(1, 64));
    }

    private static void assertBreaks(char[] voxels, int distance, Repeats.Breaks breaks) {
        int[] expected = new int[VOLUME];
        int next = VOLUME;
        for (int at = VOLUME - 1; at >= 0; at--) {
            next = at < distance || voxels[at] != voxels[at - distance] ? at : next;
            expected[at] = next;
        }
        int[] actual = new int[VOLUME];
        Arrays.setAll(actual, breaks::next);
        assertThat(Arrays.mismatch(actual, expected)).isEqualTo(-1);
    }

    /** Fills, row copies and layer copies, of ids that often differ in only one bit. */
    private static char[] patchwork(long seed, int longestRun) {
        Random random = new Random(seed);
        char[] voxels = new char[VOLUME];
        for (int at = 0; at < VOLUME; ) {
            int back = new int[] {VOLUME, ChunkPos.SIZE, ChunkPos.AREA}[random.nextInt(3)];
            char block = (char) (random.nextBoolean() ? random.nextInt() : 1 << random.nextInt(17));
            for (int end = Math.min(VOLUME, at + 1 + random.nextInt(longestRun)); at < end; at++) {
                voxels[at] = at >= back ? voxels[at - back] : block;
            }
        }
        return voxels;
    }

    private static void assertRoundTrips(char[] voxels) {
        assertThat(Arrays.mismatch(VoxelCodec.decode(VoxelCodec.encode(voxels)), voxels))
                .isEqualTo(-1);
    }

    private static void assertRefused(Voxels voxels, String cause) {
        assertThatThrownBy(() -> VoxelCodec.decode(voxels))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining(cause);
    }

    private static Voxels content(int... varints) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CodedOutputStream out = CodedOutputStream.newInstance(bytes);
        for (int value : varints) {
            out.writeUInt32NoTag(value);
        }
        out.flush();
        return encoded(Zstd.compress(bytes.toByteArray()));
    }

    private static Voxels encoded(byte[] bytes) {
        return Voxels.newBuilder().setEncoded(ByteString.copyFrom(bytes)).build();
    }
}
