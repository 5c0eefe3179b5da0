package dev.loam.client;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.v1.BlockChange;
import java.util.OptionalInt;

/** One change of an edit. */
public record BlockEdit(BlockPos at, int block, OptionalInt expected) {
    public static BlockEdit set(BlockPos at, int block) {
        return new BlockEdit(at, block, OptionalInt.empty());
    }

    /** Has the whole edit refused unless {@code expected} is there, which makes it safe to send again. */
    public static BlockEdit replace(BlockPos at, int expected, int block) {
        return new BlockEdit(at, block, OptionalInt.of(expected));
    }

    BlockChange toWire(Geometry geometry) {
        BlockChange.Builder change =
                BlockChange.newBuilder().setAt(geometry.wrap(at).toWire()).setBlock(block);
        expected.ifPresent(change::setExpected);
        return change.build();
    }
}
