package dev.loam.server.embed;

import static dev.loam.server.config.WorldConfig.Terrain.PLANE;
import static dev.loam.server.config.WorldConfig.Terrain.PLANET;

import dev.loam.protocol.Geometry;
import dev.loam.protocol.Planet;
import dev.loam.server.api.GameModule;
import dev.loam.server.api.Generator;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.storage.BlockTable;
import dev.loam.server.storage.ChunkSource;
import dev.loam.server.storage.Read;
import dev.loam.server.storage.Recovery;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.WorldRecords;
import dev.loam.server.storage.WorldStore;
import dev.loam.server.storage.format.StoredWorld;
import dev.loam.server.terrain.Generators;
import dev.loam.server.world.Ground;
import dev.loam.server.world.game.Rulebook;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A stored world that has been created or checked against its settings, and recovered. Every use starts here. */
public record OpenWorld(
        StoredWorld pinned,
        BlockTable blocks,
        Generator generator,
        WorldRecords records,
        ChunkSource chunks,
        Rulebook rules) {
    private static final String DEFAULT_GENERATOR = "hills";
    private static final long DEFAULT_RADIUS = 6_400_000;
    private static final int DEFAULT_MIN_Y = -256;
    private static final int DEFAULT_MAX_Y = 511;

    private interface Rules {
        Rulebook setUp(Geometry geometry, BlockTable blocks) throws Rulebook.SetupException;
    }

    /** Opens a world to be played, with these instances of its modules. */
    public static OpenWorld open(WorldStore store, WorldConfig config, List<GameModule> modules, InstantSource clock)
            throws StartException {
        return open(
                store,
                config.name(),
                config.terrain(),
                clock,
                (geometry, blocks) -> new Rulebook(modules, config, geometry, blocks));
    }

    /** Opens a world for a job on its terrain. Modules are loaded only if its generator is one of theirs. */
    public static OpenWorld openForTool(OpenStore folder, WorldConfig config) throws StartException {
        boolean builtIn = Generators.NAMES.contains(
                preview(folder.store(), config.name(), config.terrain()).getGenerator());
        OpenWorld open = builtIn
                ? open(folder.store(), config.name(), config.terrain(), InstantSource.system())
                : open(folder.store(), config, Modules.find(folder.path(), config), InstantSource.system());
        return new OpenWorld(open.pinned, open.blocks, open.generator, open.records, open.chunks, new Rulebook());
    }

    /** Opens a world without modules. */
    public static OpenWorld open(WorldStore store, String name, WorldConfig.Terrain wanted, InstantSource clock)
            throws StartException {
        return open(store, name, wanted, clock, (geometry, blocks) -> new Rulebook());
    }

    /** What a running world needs. */
    public Ground ground() throws StartException {
        try {
            return new Ground(
                    pinned, generator.spawn(), records, chunks, records.readTickets(), rules, records.recoverState());
        } catch (StorageException e) {
            throw StartException.failed("cannot read the world's tickets and data: " + e.getMessage(), e);
        }
    }

    private static OpenWorld open(
            WorldStore store, String name, WorldConfig.Terrain wanted, InstantSource clock, Rules modules)
            throws StartException {
        WorldRecords records = new WorldRecords(store, name, clock);
        StoredWorld stored = read(records, name);
        StoredWorld world = stored == null ? create(wanted) : stored;
        requireAsPinned(name, wanted, world);

        BlockTable blocks = new BlockTable(world.getBlocksList());
        Rulebook rules;
        Generator generator;
        try {
            rules = modules.setUp(geometry(world), blocks);
            generator = generator(world, blocks, rules);
        } catch (Rulebook.SetupException e) {
            throw StartException.failed(String.valueOf(e.getMessage()), e);
        }
        if (stored != null && stored.getGeneratorVersion() != generator.version()) {
            throw StartException.failed(
                    "world '%s' was made by version %d of generator '%s', but this server has version %d"
                            .formatted(name, stored.getGeneratorVersion(), stored.getGenerator(), generator.version()),
                    null);
        }
        StoredWorld pinned = world.toBuilder()
                .setGeneratorVersion(generator.version())
                .clearBlocks()
                .addAllBlocks(blocks.names())
                .addAllBlocksWithBehaviour(rules.blocksWithBehaviour(world.getBlocksWithBehaviourList()))
                .build();
        ChunkSource chunks = new ChunkSource(records, generator);
        try {
            if (!pinned.equals(stored)) {
                records.writeWorld(pinned);
            }
            Recovery.run(records, chunks);
        } catch (StorageException e) {
            throw StartException.failed("cannot open world '" + name + "': " + e.getMessage(), e);
        }
        return new OpenWorld(pinned, blocks, generator, records, chunks, rules);
    }

    /** Throws if the settings contradict what a stored world has pinned. Changes nothing. */
    static void requireFit(WorldStore store, WorldConfig config) throws StartException {
        requireAsPinned(config.name(), config.terrain(), preview(store, config.name(), config.terrain()));
    }

    /** The world as it is stored, or as {@link #open} would create it. Changes nothing. */
    public static StoredWorld preview(WorldStore store, String name, WorldConfig.Terrain wanted) throws StartException {
        StoredWorld stored = read(new WorldRecords(store, name, InstantSource.system()), name);
        return stored == null ? create(wanted) : stored;
    }

    private static @Nullable StoredWorld read(WorldRecords records, String name) throws StartException {
        Read<StoredWorld> read = records.readWorld();
        if (read instanceof Read.Failed<StoredWorld> failed) {
            throw StartException.failed("cannot read world '" + name + "': " + failed.cause(), null);
        }
        if (read instanceof Read.Corrupt<StoredWorld> corrupt) {
            throw StartException.failed(
                    "the record of world '" + name + "' is damaged: " + corrupt.cause() + "; restore a backup", null);
        }
        if (read instanceof Read.Found<StoredWorld> found && found.value().getUnfinishedCopy()) {
            throw StartException.failed(
                    "the copy of world '" + name + "' is not finished: run `loam copy` to its end", null);
        }
        return read instanceof Read.Found<StoredWorld> found ? found.value() : null;
    }

    /** A new world's record, before its generator has added to it. */
    public static StoredWorld create(WorldConfig.Terrain wanted) {
        StoredWorld.Builder world = StoredWorld.newBuilder();
        if (PLANET.equals(wanted.shape())) {
            world.setPlanet(Planet.ofRadius(Objects.requireNonNullElse(wanted.radius(), DEFAULT_RADIUS))
                    .toWire());
        }
        return world.setSeed(Objects.requireNonNullElseGet(wanted.seed(), () -> new SecureRandom().nextLong()))
                .setGenerator(Objects.requireNonNullElse(wanted.generator(), DEFAULT_GENERATOR))
                .setMinY(Objects.requireNonNullElse(wanted.minY(), DEFAULT_MIN_Y))
                .setMaxY(Objects.requireNonNullElse(wanted.maxY(), DEFAULT_MAX_Y))
                .build();
    }

    public static Geometry geometry(StoredWorld world) {
        return world.hasPlanet() ? Planet.from(world.getPlanet()) : Geometry.plane();
    }

    private static Generator generator(StoredWorld world, BlockTable blocks, Rulebook rules)
            throws StartException, Rulebook.SetupException {
        Generator own = rules.generator(world.getGenerator(), world.getSeed(), blocks);
        if (own != null) {
            return own;
        }
        try {
            return Generators.create(world.getGenerator(), world.getSeed(), geometry(world), blocks::register);
        } catch (IllegalArgumentException e) {
            throw StartException.misconfigured(
                    "world.generator: " + e.getMessage() + ", or add the module that has it");
        }
    }

    private static void requireAsPinned(String name, WorldConfig.Terrain wanted, StoredWorld world)
            throws StartException {
        requireSame(name, "world.seed", wanted.seed(), world.getSeed());
        requireSame(name, "world.generator", wanted.generator(), world.getGenerator());
        requireSame(name, "world.min_y", wanted.minY(), world.getMinY());
        requireSame(name, "world.max_y", wanted.maxY(), world.getMaxY());
        requireSame(name, "world.shape", wanted.shape(), world.hasPlanet() ? PLANET : PLANE);
        requireSame(name, "world.radius", wanted.radius(), world.getPlanet().getRadius());
    }

    private static void requireSame(String world, String key, @Nullable Object wanted, Object stored)
            throws StartException {
        if (wanted != null && !wanted.equals(stored)) {
            throw StartException.misconfigured(
                    "%s is %s, but world '%s' was created with %s; remove the setting, or use another data folder"
                            .formatted(key, wanted, world, stored));
        }
    }
}
