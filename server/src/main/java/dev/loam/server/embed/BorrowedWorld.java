package dev.loam.server.embed;

import dev.loam.server.config.ServerConfig;
import dev.loam.server.embed.cluster.Loan;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.WorldStore;
import dev.loam.server.storage.postgres.Database;
import dev.loam.server.storage.postgres.PostgresStore;
import java.nio.file.Path;
import java.util.List;

/** A world in PostgreSQL, in the hands of an offline command. The data folder only supplies its modules. */
record BorrowedWorld(Path path, Database database, Loan loan) implements OpenStore {
    static boolean exists(ServerConfig.Database config, String world) throws StartException {
        try (Database database = Database.open(config)) {
            return PostgresStore.unfenced(database)
                            .read(Table.WORLD, List.of(new Keys(world).world()))
                            .get(0)
                    != null;
        } catch (StorageException e) {
            throw StartException.failed(e.getMessage(), e);
        }
    }

    static OpenStore open(Path dataDir, ServerConfig.Database config, String world) throws StartException {
        Database database = null;
        try {
            database = Database.open(config);
            return new BorrowedWorld(dataDir, database, new Loan(database, world));
        } catch (StorageException e) {
            if (database != null) {
                database.close();
            }
            throw StartException.failed(e.getMessage(), e);
        }
    }

    @Override
    public WorldStore store() {
        return loan.store();
    }

    @Override
    public void close() {
        loan.close();
        database.close();
    }
}
