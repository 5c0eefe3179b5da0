package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Geometry;
import dev.loam.server.api.BlockType;
import dev.loam.server.api.Entity;
import dev.loam.server.api.GameModule;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Generator;
import dev.loam.server.api.Player;
import dev.loam.server.api.Setup;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.storage.BlockTable;
import dev.loam.server.terrain.Generators;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** Takes one module's declarations into the rulebook. */
final class ModuleSetup implements Setup {
    private final Rulebook rules;
    private final String module;
    private final WorldConfig config;
    private final Geometry geometry;
    private final BlockTable blocks;
    private boolean hasSettings;
    private boolean over;

    ModuleSetup(Rulebook rules, String module, WorldConfig config, Geometry geometry, BlockTable blocks) {
        this.rules = rules;
        this.module = module;
        this.config = config;
        this.geometry = geometry;
        this.blocks = blocks;
    }

    void run(GameModule instance) {
        if (!module.matches("[a-z0-9]{1,20}")) {
            throw new IllegalArgumentException("a module's name is 1 to 20 lower-case letters and digits");
        }
        if (rules.modules.contains(module)) {
            throw new IllegalArgumentException("two modules have that name");
        }
        rules.modules.add(module);
        instance.setUp(this);
        over = true;
        if (!hasSettings) {
            config.modules().settings().requireOnly(module, List.of());
        }
    }

    @Override
    public Geometry geometry() {
        return geometry;
    }

    @Override
    public String worldName() {
        return config.name();
    }

    @Override
    public <R extends Record> R settings(R defaults) {
        hasSettings = true;
        return config.modules().settings().read(module, defaults);
    }

    @Override
    public int blockId(String name) {
        // A generator is made after the set-up, and may well look its blocks up then.
        return blocks.idOf(name).orElseGet(() -> {
            requireOpen();
            return blocks.register(name);
        });
    }

    @Override
    public BlockType block(String name, String... otherStates) {
        requireOpen();
        Behaviour behaviour = new Behaviour(module, this::requireOpen);
        Stream.concat(Stream.of(name), Stream.of(otherStates)).forEach(state -> {
            Behaviour other = rules.behaviour(blockId(state));
            if (other != null) {
                throw taken("block " + state, other.module);
            }
            rules.assign(blockId(state), behaviour);
        });
        return behaviour;
    }

    @Override
    public void entity(String kind, BiConsumer<GameWorld, Entity> onTick) {
        claim(rules.entities, "entity", kind, onTick);
    }

    @Override
    public void generator(String name, LongFunction<Generator> fromSeed) {
        if (Generators.NAMES.contains(name)) {
            throw new IllegalArgumentException("generator " + name + " is built in");
        }
        claim(rules.generators, "generator", name, fromSeed);
    }

    @Override
    public void onRequest(String channel, RequestHandler handler) {
        claim(rules.requests, "channel", channel, handler);
    }

    @Override
    public void onStart(Consumer<GameWorld> callback) {
        rules.starts.add(hook(callback));
    }

    @Override
    public void onTick(Consumer<GameWorld> callback) {
        rules.ticks.add(hook(callback));
    }

    @Override
    public void onJoin(BiConsumer<GameWorld, Player> callback) {
        rules.joins.add(hook(callback));
    }

    @Override
    public void onLeave(BiConsumer<GameWorld, Player> callback) {
        rules.leaves.add(hook(callback));
    }

    @Override
    public void onChunkLoad(BiConsumer<GameWorld, ChunkPos> callback) {
        rules.chunkLoads.add(hook(callback));
    }

    @Override
    public void onChunkUnload(BiConsumer<GameWorld, ChunkPos> callback) {
        rules.chunkUnloads.add(hook(callback));
    }

    @Override
    public void onColumnLoad(BiConsumer<GameWorld, ColumnPos> callback) {
        rules.columnLoads.add(hook(callback));
    }

    @Override
    public void onColumnUnload(BiConsumer<GameWorld, ColumnPos> callback) {
        rules.columnUnloads.add(hook(callback));
    }

    @Override
    public void beforeEdit(EditCheck check) {
        rules.editChecks.add(hook(check));
    }

    @Override
    public void beforeMove(MoveCheck check) {
        rules.moveChecks.add(hook(check));
    }

    @Override
    public void beforeUnload(BiConsumer<GameWorld, ChunkPos> check) {
        rules.unloadChecks.add(hook(check));
    }

    private <T> void claim(Map<String, Hook<T>> hooks, String what, String name, T callback) {
        Hook<T> other = hooks.putIfAbsent(Rulebook.requireName(name), hook(callback));
        if (other != null) {
            throw taken(what + " " + name, other.module());
        }
    }

    private <T> Hook<T> hook(T callback) {
        requireOpen();
        return new Hook<>(module, Objects.requireNonNull(callback));
    }

    private void requireOpen() {
        if (over) {
            throw new IllegalStateException("a module can declare things only during its setUp");
        }
    }

    private static IllegalArgumentException taken(String what, String owner) {
        return new IllegalArgumentException(
                what + " belongs to module " + owner + ", which modules.disabled can leave out");
    }
}
