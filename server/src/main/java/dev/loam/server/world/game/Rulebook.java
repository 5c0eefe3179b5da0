package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Geometry;
import dev.loam.server.api.Entity;
import dev.loam.server.api.GameModule;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Generator;
import dev.loam.server.api.Player;
import dev.loam.server.api.Setup;
import dev.loam.server.config.ConfigException;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.storage.BlockTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All that one world's modules have declared. It is filled in before the world opens, and then only read. */
public final class Rulebook {
    private static final Logger LOG = LoggerFactory.getLogger(Rulebook.class);

    final List<String> modules = new ArrayList<>();
    final Map<String, Hook<BiConsumer<GameWorld, Entity>>> entities = new HashMap<>();
    final Map<String, Hook<LongFunction<Generator>>> generators = new HashMap<>();
    final Map<String, Hook<Setup.RequestHandler>> requests = new HashMap<>();
    final List<Hook<Consumer<GameWorld>>> starts = new ArrayList<>();
    final List<Hook<Consumer<GameWorld>>> ticks = new ArrayList<>();
    final List<Hook<BiConsumer<GameWorld, Player>>> joins = new ArrayList<>();
    final List<Hook<BiConsumer<GameWorld, Player>>> leaves = new ArrayList<>();
    final List<Hook<BiConsumer<GameWorld, ChunkPos>>> chunkLoads = new ArrayList<>();
    final List<Hook<BiConsumer<GameWorld, ChunkPos>>> chunkUnloads = new ArrayList<>();
    final List<Hook<BiConsumer<GameWorld, ChunkPos>>> unloadChecks = new ArrayList<>();
    final List<Hook<BiConsumer<GameWorld, ColumnPos>>> columnLoads = new ArrayList<>();
    final List<Hook<BiConsumer<GameWorld, ColumnPos>>> columnUnloads = new ArrayList<>();
    final List<Hook<Setup.EditCheck>> editChecks = new ArrayList<>();
    final List<Hook<Setup.MoveCheck>> moveChecks = new ArrayList<>();

    private @Nullable Behaviour[] behaviours = new Behaviour[0];

    /** A module could not be set up. The message names it. */
    public static final class SetupException extends Exception {
        private static final long serialVersionUID = 1;

        SetupException(String module, Throwable cause) {
            super("module " + module + " cannot be set up: " + cause, cause);
        }
    }

    /** The rules of a world without modules. */
    public Rulebook() {}

    /** Sets up those of the modules that are not disabled. Throws {@link ConfigException} for a wrong setting. */
    public Rulebook(List<GameModule> found, WorldConfig config, Geometry geometry, BlockTable blocks)
            throws SetupException {
        List<String> unknown = new ArrayList<>(config.modules().disabled());
        unknown.addAll(config.modules().settings().modules());
        for (GameModule module : found) {
            String name = module.getClass().getName();
            try {
                name = module.name();
                unknown.removeAll(List.of(name));
                if (!config.modules().disabled().contains(name)) {
                    new ModuleSetup(this, name, config, geometry, blocks).run(module);
                }
            } catch (ConfigException e) {
                throw e;
            } catch (Exception | LinkageError | AssertionError e) {
                throw new SetupException(name, e);
            }
        }
        // Not an error, because a world must be able to start without one of its modules.
        unknown.forEach(name -> LOG.warn("The configuration names a module '{}', but there is none", name));
    }

    /** The modules that run, in the order in which their callbacks do. */
    public List<String> modules() {
        return List.copyOf(modules);
    }

    /** Null if no module has a generator of this name. */
    public @Nullable Generator generator(String name, long seed, BlockTable blocks) throws SetupException {
        Hook<LongFunction<Generator>> hook = generators.get(name);
        try {
            return hook == null
                    ? null
                    : new GuardedGenerator(
                            hook.module(),
                            hook.callback().apply(seed),
                            blocks.names().size());
        } catch (Exception | LinkageError | AssertionError e) {
            throw new SetupException(Objects.requireNonNull(hook).module(), e);
        }
    }

    /** The ids of the blocks that have a behaviour, but for those that are known already. */
    public List<Integer> blocksWithBehaviour(List<Integer> known) {
        Set<Integer> old = Set.copyOf(known);
        return IntStream.range(0, behaviours.length)
                .filter(block -> behaviours[block] != null && !old.contains(block))
                .boxed()
                .toList();
    }

    /** Null for a block that does nothing, and for {@link GameWorld#OUTSIDE}. */
    @Nullable
    Behaviour behaviour(int block) {
        return block >= 0 && block < behaviours.length ? behaviours[block] : null;
    }

    boolean anyBlockWakes() {
        return Arrays.stream(behaviours).anyMatch(behaviour -> behaviour != null && behaviour.wakeTicks > 0);
    }

    void assign(int block, Behaviour behaviour) {
        behaviours = Arrays.copyOf(behaviours, Math.max(behaviours.length, block + 1));
        behaviours[block] = behaviour;
    }

    static String requireName(String name) {
        if (name.isEmpty() || name.length() > 64 || !name.chars().allMatch(c -> c > ' ' && c <= '~')) {
            throw new IllegalArgumentException(
                    "a kind or channel is 1 to 64 printable ASCII characters, without spaces");
        }
        return name;
    }
}
