package dev.loam.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class PositionTest {
    private static final long FAR = 1_000_000_000_000_000L;

    @Test
    void aSmallStepIsExactFarOut() {
        Position start = Position.standingIn(new BlockPos(FAR, 0, -FAR));
        Position moved = start.plus(0.75, -0.25, -1.0 / 1024);
        assertThat(moved).isEqualTo(new Position(new BlockPos(FAR + 1, -1, -FAR), 0.25f, 0.75f, 511f / 1024, 0, 0));
        assertThat(moved.zFrom(start)).isEqualTo(-1.0 / 1024);
        assertThat(start.plus(2, 3, 6).distanceTo(start)).isEqualTo(7);
        assertThat(Position.from(moved.facing(1, 2).toWire())).isEqualTo(moved.facing(1, 2));
    }

    @Test
    void aFractionNeverRoundsUpToOne() {
        Position moved = Position.standingIn(new BlockPos(0, 0, 0)).plus(0, -1e-12, 0);
        assertThat(moved.block().y()).isEqualTo(-1);
        assertThat(moved.fractionY()).isLessThan(1);
    }

    @Test
    void badFractionsAndAnglesAreRefused() {
        Position good = Position.standingIn(new BlockPos(0, 0, 0));
        for (float bad : new float[] {-0.1f, 1, Float.NaN}) {
            assertThatThrownBy(() -> Position.from(
                            good.toWire().toBuilder().setFractionZ(bad).build()))
                    .isInstanceOf(ProtocolException.class);
        }
        assertThatThrownBy(() -> good.facing(Float.POSITIVE_INFINITY, 0)).isInstanceOf(ProtocolException.class);
        assertThatThrownBy(() -> good.facing(0, Float.NaN)).isInstanceOf(ProtocolException.class);
    }

    @Property(tries = 300, seed = "1")
    void aCrowdStateRoundTripsToWithinOneStep(
            @ForAll @LongRange(min = -BlockPos.LIMIT, max = BlockPos.LIMIT) long far,
            @ForAll @IntRange(min = -1023, max = 1023) int offset,
            @ForAll @IntRange(min = 0) int playerId,
            @ForAll long seed) {
        Random random = new Random(seed);
        Position sent = new Position(
                new BlockPos(far, offset, -far),
                random.nextFloat(),
                random.nextFloat(),
                random.nextFloat(),
                6 * random.nextFloat() - 3,
                3 * random.nextFloat() - 1.5f);
        long head = PlayerStates.head(playerId, sent);
        Position seen = PlayerStates.position(
                head, PlayerStates.place(sent), sent.block().plus(offset, -offset, offset));
        assertThat(PlayerStates.playerId(head)).isEqualTo(playerId);
        assertThat(seen.block()).isEqualTo(sent.block());
        assertThat(List.of(sent.xFrom(seen), sent.yFrom(seen), sent.zFrom(seen)))
                .allSatisfy(error -> assertThat(error).isBetween(0.0, 1.0 / PlayerStates.STEPS_PER_BLOCK));
        assertThat(seen.yaw()).isCloseTo(sent.yaw(), within(1e-4f));
        assertThat(seen.pitch()).isCloseTo(sent.pitch(), within(1e-4f));
    }
}
