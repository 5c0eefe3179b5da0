package dev.loam.server.sandbox;

import dev.loam.protocol.BlockPos;
import dev.loam.server.api.BorderPolicy;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Setup;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Water falls, and where it lands runs out to seven blocks. What flows dries up when it is cut off from its source. */
final class Water {
    private static final int SOURCE = 8;
    private static final int FLOW_TICKS = 5;

    /** The block of each level: air, then {@code water_1} to {@code water_7}, then {@code water} itself. */
    private final int[] blocks;

    private Water(int[] blocks) {
        this.blocks = blocks;
    }

    static Water addTo(Setup setup) {
        String[] flowing =
                IntStream.range(1, SOURCE).mapToObj(level -> "water_" + level).toArray(String[]::new);
        Water water = new Water(Stream.concat(Stream.concat(Stream.of("air"), Stream.of(flowing)), Stream.of("water"))
                .mapToInt(setup::blockId)
                .toArray());
        // A flood stops at the edge of the zone, and goes on when somebody comes.
        setup.block("water", flowing)
                .wakesAfter(FLOW_TICKS)
                .atBorder(BorderPolicy.HALT)
                .onUpdate(water::update)
                // What was dug beside it while its chunk was away has waited long enough.
                .onDelivered((world, at) -> world.schedule(at, 1));
        return water;
    }

    /** 0 for air, and -1 for a block that water cannot enter. */
    int level(int block) {
        int level = SOURCE;
        while (level >= 0 && blocks[level] != block) {
            level--;
        }
        return level;
    }

    private void update(GameWorld world, BlockPos at) {
        int level = level(world.block(at));
        int fed = level == SOURCE ? SOURCE : fedLevel(world, at);
        BlockPos below = at.plus(0, -1, 0);
        if (fed != level) {
            world.setBlock(at, blocks[fed]);
        } else if (level(world.block(below)) == 0) {
            world.setBlock(below, blocks[SOURCE - 1]);
        } else {
            int outflow = outflow(world, at);
            for (BlockPos side : sides(at)) {
                if (outflow > 0 && level(world.block(side)) == 0) {
                    world.setBlock(side, blocks[outflow]);
                }
            }
        }
    }

    private int fedLevel(GameWorld world, BlockPos at) {
        if (level(world.block(at.plus(0, 1, 0))) > 0) {
            return SOURCE - 1;
        }
        return sides(at).stream().mapToInt(side -> outflow(world, side)).max().orElse(0);
    }

    /** The level that a block gives to those beside it. Only a source spreads while it rests on water. */
    private int outflow(GameWorld world, BlockPos at) {
        int level = level(world.block(at));
        if (level <= 0) {
            return 0;
        }
        int below = level(world.block(at.plus(0, -1, 0)));
        return below < 0 || (level == SOURCE && below == SOURCE) ? level - 1 : 0;
    }

    private static List<BlockPos> sides(BlockPos at) {
        return List.of(at.plus(-1, 0, 0), at.plus(1, 0, 0), at.plus(0, 0, -1), at.plus(0, 0, 1));
    }
}
