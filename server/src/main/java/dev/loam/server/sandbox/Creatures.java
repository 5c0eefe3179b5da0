package dev.loam.server.sandbox;

import dev.loam.protocol.Position;
import dev.loam.server.api.Entity;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Setup;
import java.util.SplittableRandom;

/** A creature wanders, climbs single steps and falls off edges. There are none until a player asks for one. */
final class Creatures {
    static final String KIND = "sandbox:creature";

    private static final double BLOCKS_PER_TICK = 0.1;
    private static final int TICKS_PER_TURN = 40;

    private Creatures() {}

    static void addTo(Setup setup) {
        int air = setup.blockId("air");
        setup.entity(KIND, (world, creature) -> {
            if ((creature.id() + world.tick()) % TICKS_PER_TURN == 0 && Herds.isStray(world, creature)) {
                creature.remove();
            } else {
                wander(world, creature, air);
            }
        });
    }

    private static void wander(GameWorld world, Entity creature, int air) {
        Position at = creature.position();
        if (world.block(at.block().plus(0, -1, 0)) == air) {
            creature.moveTo(at.plus(0, -1, 0));
            return;
        }
        Position ahead = at.plus(Math.cos(at.yaw()) * BLOCKS_PER_TICK, 0, Math.sin(at.yaw()) * BLOCKS_PER_TICK);
        boolean loaded = world.isLoaded(ahead.block().chunk());
        if (loaded && world.block(ahead.block()) != air) {
            ahead = ahead.plus(0, 1, 0);
        }
        long dice = creature.id() * 31 + world.tick();
        if (dice % TICKS_PER_TURN == 0 || !loaded || world.block(ahead.block()) != air || !creature.moveTo(ahead)) {
            creature.moveTo(at.facing((float) new SplittableRandom(dice).nextDouble(2 * Math.PI), 0));
        }
    }
}
