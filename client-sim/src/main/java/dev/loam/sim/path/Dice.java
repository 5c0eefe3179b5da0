package dev.loam.sim.path;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.Random;

/** Random numbers by key. {@link Random} gives the same on every JDK, but like seeds start alike unless mixed. */
final class Dice {
    private Dice() {}

    static Random of(long seed, long first, long second) {
        return new Random(
                HashCommon.murmurHash3(HashCommon.murmurHash3(HashCommon.murmurHash3(seed) + first) + second));
    }
}
