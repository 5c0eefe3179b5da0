package dev.loam.server.terrain;

import dev.loam.protocol.Geometry;
import dev.loam.server.api.Generator;
import java.util.List;
import java.util.function.ToIntFunction;

/** The built-in generators, by name. */
public final class Generators {
    public static final List<String> NAMES = List.of("hills", "flat", "void");

    private Generators() {}

    /** For a flat world. */
    public static Generator create(String name, long seed, ToIntFunction<String> blockIds) {
        return create(name, seed, Geometry.plane(), blockIds);
    }

    /**
     * Makes a generator, or throws {@link IllegalArgumentException} if there is none of that name.
     *
     * @param blockIds gives the id of a block's name, registering it if it is new; not called after this returns
     */
    public static Generator create(String name, long seed, Geometry geometry, ToIntFunction<String> blockIds) {
        return switch (name) {
            case "hills" -> new HillsGenerator(seed, geometry, blockIds);
            case "flat" -> new FlatGenerator(blockIds);
            case "void" -> new VoidGenerator(blockIds.applyAsInt("air"));
            default ->
                throw new IllegalArgumentException(
                        "there is no generator named '" + name + "'; use one of " + String.join(", ", NAMES));
        };
    }
}
