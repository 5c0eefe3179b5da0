package dev.loam.server.tools;

import dev.loam.protocol.ChunkPos;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.embed.DataFolder;
import dev.loam.server.embed.Location;
import dev.loam.server.embed.OpenStore;
import dev.loam.server.embed.OpenWorld;
import dev.loam.server.embed.StartException;
import dev.loam.server.storage.format.StoredWorld;
import java.nio.file.Path;

/** What the tools share in opening a world. */
public final class StoppedWorld {
    private static final long STORE_MEMORY_BYTES = 64 << 20;

    interface Fit {
        void require(StoredWorld world) throws ToolException;
    }

    private StoppedWorld() {}

    /** For a job that makes no sense on a new world, so that a mistyped path is not taken for one. */
    public static DataFolder openExisting(Path dataDir) throws StartException {
        if (!DataFolder.exists(dataDir)) {
            throw StartException.failed(
                    "there is no world in " + dataDir.toAbsolutePath().normalize(), null);
        }
        return open(dataDir);
    }

    /** As {@link #openExisting(Path)}, in a folder or a database. */
    public static OpenStore openExisting(Location location, String world) throws StartException {
        if (!location.holds(world)) {
            throw StartException.failed(
                    "there is no world in " + location + (location.database() == null ? "" : " named " + world), null);
        }
        return open(location, world);
    }

    public static DataFolder open(Path dataDir) throws StartException {
        return DataFolder.open(dataDir, STORE_MEMORY_BYTES);
    }

    public static OpenStore open(Location location, String world) throws StartException {
        return location.open(world, STORE_MEMORY_BYTES);
    }

    /** Opens a world that, stored or yet to be created, has room for a job. If it has not, nothing is created. */
    static OpenStore openFitting(Location location, WorldConfig config, Fit fit) throws StartException, ToolException {
        if (!location.holds(config.name())) {
            fit.require(OpenWorld.create(config.terrain()));
        }
        OpenStore folder = open(location, config.name());
        try {
            StoredWorld world = OpenWorld.preview(folder.store(), config.name(), config.terrain());
            fit.require(world);
            return folder;
        } catch (StartException | ToolException e) {
            folder.close();
            throw e;
        }
    }

    static void requireWithinHeight(StoredWorld world, String what, long lowestChunkY, long highestChunkY)
            throws ToolException {
        long low = lowestChunkY * ChunkPos.SIZE;
        long high = (highestChunkY + 1) * ChunkPos.SIZE - 1;
        if (low < world.getMinY() || high > world.getMaxY()) {
            throw new ToolException(("%s spans y = %d to %d, but the world's height is %d to %d;"
                            + " world.min_y and world.max_y set a new world's")
                    .formatted(what, low, high, world.getMinY(), world.getMaxY()));
        }
    }
}
