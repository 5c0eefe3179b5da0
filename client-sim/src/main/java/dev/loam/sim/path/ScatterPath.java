package dev.loam.sim.path;

import java.util.Random;

/** Unrelated places in a square: where a bot joins, and where it teleports to. */
public record ScatterPath(long seed, int bot, double sideBlocks) {
    public Waypoint stop(int number) {
        Random dice = Dice.of(seed, bot, number);
        return new Waypoint((dice.nextDouble() - 0.5) * sideBlocks, (dice.nextDouble() - 0.5) * sideBlocks, 0);
    }
}
