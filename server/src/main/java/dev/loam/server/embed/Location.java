package dev.loam.server.embed;

import dev.loam.server.config.ServerConfig;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where an offline command finds its worlds: in a data folder, or in the database if there is one. */
public record Location(Path dataDir, ServerConfig.@Nullable Database database) {
    public static Location inFolder(Path dataDir) {
        return new Location(dataDir, null);
    }

    /** Whether anything was ever stored there: in a folder any world, and in a database this one. */
    public boolean holds(String world) throws StartException {
        if (database == null) {
            DataFolder.refuseIfClusters(dataDir);
            return DataFolder.exists(dataDir);
        }
        return BorrowedWorld.exists(database, world);
    }

    /** Keeps servers from the world, or from the whole folder, until it is closed. Throws if one has it now. */
    public OpenStore open(String world, long memoryBytes) throws StartException {
        if (database == null) {
            DataFolder.refuseIfClusters(dataDir);
            return DataFolder.open(dataDir, memoryBytes);
        }
        return BorrowedWorld.open(dataDir, database, world);
    }

    @Override
    public String toString() {
        return database == null ? dataDir.toAbsolutePath().normalize().toString() : database.url();
    }
}
