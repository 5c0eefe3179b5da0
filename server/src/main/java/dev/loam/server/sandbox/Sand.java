package dev.loam.server.sandbox;

import dev.loam.protocol.BlockPos;
import dev.loam.server.api.BorderPolicy;
import dev.loam.server.api.Setup;

/** Sand falls through air and water, a block every other tick. It loads the chunks below, so as not to hang in the air. */
final class Sand {
    private Sand() {}

    static void addTo(Setup setup, Water water) {
        int air = setup.blockId("air");
        int sand = setup.blockId("sand");
        setup.block("sand").wakesAfter(2).atBorder(BorderPolicy.LOAD).onUpdate((world, at) -> {
            BlockPos below = at.plus(0, -1, 0);
            if (world.block(below) == air || water.level(world.block(below)) > 0) {
                world.setBlock(at, air);
                world.setBlock(below, sand);
            }
        });
    }
}
