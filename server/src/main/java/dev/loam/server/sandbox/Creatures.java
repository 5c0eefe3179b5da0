package dev.loam.server.sandbox;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.Scope;
import dev.loam.server.api.Entity;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Key;
import dev.loam.server.api.Player;
import dev.loam.server.api.Refusal;
import dev.loam.server.api.Setup;
import java.util.Optional;
import java.util.SplittableRandom;

/** A creature wanders, climbs single steps and falls off edges. There are none until a player asks for one. */
final class Creatures {
    private static final String KIND = "sandbox:creature";
    private static final Key<Long> COUNT = Key.ofLong("sandbox:creatures");
    private static final Key<String> OWNER = Key.ofString("sandbox:owner");
    private static final double BLOCKS_PER_TICK = 0.1;
    private static final int TICKS_PER_TURN = 40;

    private Creatures() {}

    static void addTo(Setup setup, int max) {
        int air = setup.blockId("air");
        setup.entity(KIND, (world, creature) -> wander(world, creature, air));
        setup.onRequest("sandbox:spawn", (world, player, payload) -> spawn(world, player, max));
        setup.onRequest("sandbox:dismiss", (world, player, payload) -> dismiss(world, player));
    }

    private static void spawn(GameWorld world, Player player, int max) {
        if (!player.may(Scope.EDIT)) {
            throw new Refusal("the token lacks the edit scope");
        }
        if (count(world) >= max) {
            throw new Refusal("the world has its " + max + " creatures");
        }
        world.markChanged(chunkOf(world, player));
        world.spawn(KIND, player.position()).data().set(OWNER, player.name());
        world.data().set(COUNT, count(world) + 1);
    }

    /** Removes the player's own creatures from the chunk that the player is in. */
    private static void dismiss(GameWorld world, Player player) {
        for (Entity entity : world.entities(chunkOf(world, player))) {
            if (entity.data().get(OWNER).equals(Optional.of(player.name()))) {
                entity.remove();
                world.data().set(COUNT, count(world) - 1);
            }
        }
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

    private static ChunkPos chunkOf(GameWorld world, Player player) {
        BlockPos at = player.position().block();
        if (!world.isLoaded(at.chunk()) || world.block(at) == GameWorld.OUTSIDE) {
            throw new Refusal("there is no loaded chunk here");
        }
        return at.chunk();
    }

    private static long count(GameWorld world) {
        return world.data().get(COUNT).orElse(0L);
    }
}
