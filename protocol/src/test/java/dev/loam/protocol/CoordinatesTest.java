package dev.loam.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class CoordinatesTest {
    private static final long LIMIT = BlockPos.LIMIT;

    @Test
    void negativeCoordinatesDivideWithFloor() {
        BlockPos block = new BlockPos(-1, -32, -33);
        assertThat(block.chunk()).isEqualTo(new ChunkPos(-1, -1, -2));
        assertThat(block.voxelIndex()).isEqualTo(31 * 32 + 31);
        assertThat(new ChunkPos(-1, -4, -5).page()).isEqualTo(new PagePos(0, -1, -1, -2));
    }

    @Property(tries = 300, seed = "1")
    void aBlockIsFoundAgainFromItsPageSlotAndIndex(
            @ForAll @LongRange(min = -LIMIT, max = LIMIT) long x,
            @ForAll @LongRange(min = -LIMIT, max = LIMIT) long y,
            @ForAll @LongRange(min = -LIMIT, max = LIMIT) long z) {
        BlockPos block = BlockPos.from(new BlockPos(5, x, y, z).toWire());
        ChunkPos chunk = ChunkPos.from(block.chunk().toWire());
        int index = block.voxelIndex();
        assertThat(chunk.page().chunk(chunk.slot()).origin().plus(index % 32, index / 1024, index / 32 % 32))
                .isEqualTo(new BlockPos(5, x, y, z));
    }

    @Test
    void addressesOutsideTheLegalSpaceAreRefused() {
        for (BlockPos block : List.of(
                new BlockPos(LIMIT + 1, 0, 0),
                new BlockPos(0, -LIMIT - 1, 0),
                new BlockPos(0, 0, Long.MIN_VALUE),
                new BlockPos(6, 0, 0, 0),
                new BlockPos(-1, 0, 0, 0))) {
            assertThatThrownBy(() -> BlockPos.from(block.toWire())).isInstanceOf(ProtocolException.class);
        }
        assertThatThrownBy(() -> ChunkPos.from(Addresses.of(0, LIMIT / 32 + 1, 0, 0)))
                .isInstanceOf(ProtocolException.class);
        assertThatThrownBy(() -> PagePos.from(Addresses.of(0, LIMIT / 128 + 1, 0, 0)))
                .isInstanceOf(ProtocolException.class);
    }

    @Test
    void distancesAreExactFarOutAndNeverOverflow() {
        BlockPos corner = new BlockPos(LIMIT, 0, -LIMIT);
        assertThat(corner.distanceSquared(corner.plus(-2, 3, 6))).isEqualTo(49);
        assertThat(corner.distanceSquared(new BlockPos(-LIMIT, 0, LIMIT))).isEqualTo(Long.MAX_VALUE);
        assertThat(new ChunkPos(1L << 32, 0, 0).distanceSquared(new ChunkPos(0, 0, 0)))
                .isEqualTo(Long.MAX_VALUE);
        assertThat(new ChunkPos(1, 0, 0, 0).distanceSquared(new ChunkPos(0, 0, 0)))
                .isEqualTo(Long.MAX_VALUE);
    }
}
