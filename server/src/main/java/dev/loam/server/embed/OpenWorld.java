package dev.loam.server.embed;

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
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A stored world that has been created or checked against its settings, and recovered. Every use starts here. */
public record OpenWorld(
        StoredWorld pinned, BlockTable blocks, Generator generator, WorldRecords records, ChunkSource chunks) {
    private static final String DEFAULT_GENERATOR = "hills";
    private static final int DEFAULT_MIN_Y = -256;
    private static final int DEFAULT_MAX_Y = 511;

    public static OpenWorld open(WorldStore store, String name, WorldConfig.Terrain wanted, InstantSource clock)
            throws StartException {
        WorldRecords records = new WorldRecords(store, name, clock);
        StoredWorld stored = read(records, name);
        StoredWorld world = stored == null ? create(wanted) : stored;
        requireSame(name, "world.seed", wanted.seed(), world.getSeed());
        requireSame(name, "world.generator", wanted.generator(), world.getGenerator());
        requireSame(name, "world.min_y", wanted.minY(), world.getMinY());
        requireSame(name, "world.max_y", wanted.maxY(), world.getMaxY());

        BlockTable blocks = new BlockTable(world.getBlocksList());
        Generator generator = generator(world, blocks);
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
        return new OpenWorld(pinned, blocks, generator, records, chunks);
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
        return read instanceof Read.Found<StoredWorld> found ? found.value() : null;
    }

    /** A new world's record, before its generator has added to it. */
    public static StoredWorld create(WorldConfig.Terrain wanted) {
        return StoredWorld.newBuilder()
                .setSeed(Objects.requireNonNullElseGet(wanted.seed(), () -> new SecureRandom().nextLong()))
                .setGenerator(Objects.requireNonNullElse(wanted.generator(), DEFAULT_GENERATOR))
                .setMinY(Objects.requireNonNullElse(wanted.minY(), DEFAULT_MIN_Y))
                .setMaxY(Objects.requireNonNullElse(wanted.maxY(), DEFAULT_MAX_Y))
                .build();
    }

    private static Generator generator(StoredWorld world, BlockTable blocks) throws StartException {
        try {
            return Generators.create(world.getGenerator(), world.getSeed(), blocks::register);
        } catch (IllegalArgumentException e) {
            throw StartException.misconfigured("world.generator: " + e.getMessage());
        }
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
