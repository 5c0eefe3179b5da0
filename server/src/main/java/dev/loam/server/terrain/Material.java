package dev.loam.server.terrain;

import java.util.Locale;
import java.util.function.ToIntFunction;

/** The blocks that {@code hills} is made of. A block's name is its constant's, in lower case. */
enum Material {
    AIR,
    STONE,
    DIRT,
    GRASS,
    SAND,
    WATER,
    GRAVEL,
    SANDSTONE,
    SNOW,
    GRANITE,
    COAL_ORE,
    IRON_ORE,
    GOLD_ORE,
    LOG,
    LEAVES,
    BIRCH_LOG,
    BIRCH_LEAVES,
    PINE_LEAVES,
    CACTUS;

    /** One world's id for each material. */
    @SuppressWarnings("EnumOrdinal") // An EnumMap would box the ids.
    static final class Ids {
        private final char[] ids = new char[values().length];

        Ids(ToIntFunction<String> blockIds) {
            for (Material material : values()) {
                ids[material.ordinal()] =
                        (char) blockIds.applyAsInt(material.name().toLowerCase(Locale.ROOT));
            }
        }

        char of(Material material) {
            return ids[material.ordinal()];
        }
    }
}
