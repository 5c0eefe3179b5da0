package dev.loam.server.storage.postgres;

import dev.loam.server.storage.StorageException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Moves leases, each by compare-and-set on its epoch, and has every server look again. Thread-safe. */
public final class Leases {
    private final Database database;

    public Leases(Database database) {
        this.database = database;
    }

    /** Gives each of these worlds a free lease, unless it has one. */
    public void declare(List<String> worlds) throws StorageException {
        Object names = worlds.stream().sorted().toArray(String[]::new);
        database.run(Sql.of("INSERT INTO loam_lease (world) SELECT unnest(?::text[]) ON CONFLICT DO NOTHING", names));
    }

    /**
     * Gives a lease to an heir, or with none frees it, and so ends the old holder's writes. Only its holder may, while
     * that server is listed. Returns false, having changed nothing, if it may not or the lease has moved already.
     */
    public boolean move(Lease lease, @Nullable UUID heir, UUID mover) throws StorageException {
        return database.run(Sql.of(
                """
                WITH moved AS (
                  UPDATE loam_lease SET holder = nullif(?, '')::uuid, epoch = epoch + 1, last_write = 0
                  WHERE world = ? AND epoch = ? AND (holder = ? OR NOT EXISTS (SELECT FROM loam_server WHERE id = holder))
                  RETURNING world, epoch),
                emptied AS (DELETE FROM loam_seat s USING moved m WHERE s.world = m.world AND s.epoch < m.epoch)
                SELECT pg_notify(?, '') FROM moved""", heir == null ? "" : heir.toString(), lease.world(), lease.epoch(), mover, Heartbeat.EVERYONE));
    }

    /** Strikes a server off the list if, by the database's clock, its time is up. Its leases may then be moved. */
    public boolean expire(UUID server) throws StorageException {
        return strike("id = ? AND beat_at + lease < clock_timestamp()", server);
    }

    /** Strikes off whoever used this data folder before. They are dead, since the caller has the folder's lock. */
    public void succeed(String folder) throws StorageException {
        strike("folder = ?", folder);
    }

    /** For a server whose heartbeat has stopped for good. */
    public void resign(UUID server) throws StorageException {
        strike("id = ?", server);
    }

    private boolean strike(String condition, Object parameter) throws StorageException {
        return database.run(Sql.of("""
                WITH struck AS (DELETE FROM loam_server WHERE %s RETURNING 1),
                unread AS (DELETE FROM loam_letter WHERE sent_at < now() - interval '5 minutes')
                SELECT pg_notify(?, '') FROM struck""".formatted(condition), parameter, Heartbeat.EVERYONE));
    }
}
