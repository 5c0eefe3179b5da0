package dev.loam.server.storage.postgres;

import dev.loam.server.storage.StorageException;
import java.util.List;
import java.util.UUID;

/** Messages between servers, which need no way to each other but the database. Each is read at most once. Thread-safe. */
public final class Letters {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Letter(UUID id, UUID sender, String kind, byte[] body) {}

    private final Database database;

    public Letters(Database database) {
        this.database = database;
    }

    public void send(UUID recipient, Letter letter) throws StorageException {
        database.run(Sql.of(
                "WITH sent AS (INSERT INTO loam_letter VALUES (?, ?, ?, ?, ?)) SELECT pg_notify(?, '')",
                recipient,
                letter.id(),
                letter.sender(),
                letter.kind(),
                letter.body(),
                Heartbeat.channelOf(recipient)));
    }

    /** Returns whether the letter was still unread, and so never will be read. */
    public boolean withdraw(UUID recipient, UUID id) throws StorageException {
        return database.run(
                Sql.of("DELETE FROM loam_letter WHERE recipient = ? AND id = ? RETURNING 1", recipient, id));
    }

    public List<Letter> collect(UUID recipient) throws StorageException {
        return database.run(
                Sql.of("DELETE FROM loam_letter WHERE recipient = ? RETURNING id, sender, kind, body", recipient),
                row -> new Letter(
                        row.getObject(1, UUID.class), row.getObject(2, UUID.class), row.getString(3), row.getBytes(4)));
    }
}
