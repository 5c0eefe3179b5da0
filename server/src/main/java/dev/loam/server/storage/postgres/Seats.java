package dev.loam.server.storage.postgres;

import dev.loam.server.storage.Keys;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.Table;
import java.util.Optional;
import java.util.UUID;

/**
 * Which world, in the whole cluster, may write each player's record. A seat is good for the epoch in which it was
 * taken, so it ends when its world's writes do. Each server numbers its turns, so that a statement of its own that
 * arrives late changes nothing. Thread-safe.
 */
public final class Seats {
    /** Asked this way round, a snapshot that is older than the seat finds the seat good. */
    private static final String LAPSED =
            "EXISTS (SELECT FROM loam_lease l WHERE l.world = s.world AND l.epoch > s.epoch)";

    public record Seat(UUID server, long turn, String world) {}

    private final Database database;

    public Seats(Database database) {
        this.database = database;
    }

    public Optional<Seat> of(String player) throws StorageException {
        return database
                .run(
                        Sql.of(
                                "SELECT server, turn, world FROM loam_seat s WHERE player = ? AND NOT " + LAPSED,
                                Keys.player(player)),
                        row -> new Seat(row.getObject(1, UUID.class), row.getLong(2), row.getString(3)))
                .stream()
                .findAny();
    }

    /** Seats a player in a lease's world. Returns false if another server has them, or the lease has moved. */
    public boolean take(String player, Lease lease, long turn) throws StorageException {
        return database.run(Sql.of("""
                INSERT INTO loam_seat AS s SELECT ?, holder, ?, world, epoch FROM loam_lease WHERE world = ? AND epoch = ?
                ON CONFLICT (player) DO UPDATE
                SET server = excluded.server, turn = excluded.turn, world = excluded.world, epoch = excluded.epoch
                WHERE (s.server = excluded.server AND s.turn < excluded.turn) OR %s
                RETURNING 1""".formatted(LAPSED), Keys.player(player), turn, lease.world(), lease.epoch()));
    }

    /** For once the player's record is on disk. */
    public void free(String player, UUID server, long turn) throws StorageException {
        database.run(Sql.of(
                "DELETE FROM loam_seat WHERE player = ? AND server = ? AND turn = ?",
                Keys.player(player),
                server,
                turn));
    }

    /** Frees a seat, and replaces the player's record if it is still as it was read. Returns whether it replaced it. */
    public boolean handOver(String player, UUID server, long turn, byte[] before, byte[] after)
            throws StorageException {
        return database.run(
                Sql.of("""
                WITH freed AS (DELETE FROM loam_seat WHERE player = ? AND server = ? AND turn = ? RETURNING player)
                UPDATE %s SET value = ? FROM freed WHERE key = freed.player AND value = ? RETURNING 1""".formatted(Schema.nameOf(Table.PLAYER)), Keys.player(player), server, turn, after, before));
    }
}
