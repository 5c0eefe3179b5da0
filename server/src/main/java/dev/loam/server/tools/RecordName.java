package dev.loam.server.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Protocol;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.StateEntries;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.format.StoredTicket;
import java.nio.BufferUnderflowException;
import java.util.HexFormat;

/** A record as a person knows it, and what to do if it is damaged. Its key alone tells. */
record RecordName(String name, String remedy) {
    static final String RESTORE = "restore a backup";

    static RecordName of(Table table, byte[] key) {
        try {
            return switch (table) {
                case WORLD -> new RecordName("world " + word(Keys.worldOf(key)), RESTORE);
                case CHUNK -> chunk(key);
                case TILE -> tile(key);
                case TICKET -> ticket(key);
                case PLAYER -> player(word(new String(key, UTF_8)));
                case BAN ->
                    new RecordName(
                            "ban of " + word(new String(key, UTF_8)),
                            "it still bans; ban the name again, or lift the ban");
                case JOURNAL -> raw(table, key, "the next start moves it to quarantine, and its edits are lost");
                case STATE -> raw(table, key, "the next start moves it to quarantine, and the game goes on without it");
                case QUARANTINE -> raw(table, key, RESTORE);
            };
        } catch (BufferUnderflowException e) {
            return raw(table, key, "nothing reads it");
        }
    }

    private static RecordName chunk(byte[] key) {
        ChunkPos chunk = Keys.chunkOf(key);
        return new RecordName(
                chunk.y() == StateEntries.COLUMN_LAYER ? "data of " + chunk.column() : chunk.toString(),
                "loam repair chunk " + chunk.x() + " " + chunk.y() + " " + chunk.z() + face(chunk.face()) + world(key));
    }

    private static RecordName tile(byte[] key) {
        ChunkPos tile = Keys.tileOf(key);
        return tile.level() == 0
                ? new RecordName("far terrain of " + tile, "the next start replaces it")
                : new RecordName(tile.toString(), "loam repair tiles" + world(key));
    }

    private static RecordName ticket(byte[] key) {
        StoredTicket ticket = Keys.ticketOf(key);
        int face = ticket.getColumn().getFace();
        long x = ticket.getColumn().getX();
        long z = ticket.getColumn().getZ();
        String owner = word(ticket.getOwner());
        return new RecordName(
                "ticket of " + owner + " at " + x + "," + z + (face == 0 ? "" : " on face " + face),
                "loam repair ticket " + x + " " + z + " --owner " + owner + face(face) + world(key));
    }

    private static RecordName player(String name) {
        return new RecordName("player " + name, "loam repair player " + name);
    }

    private static RecordName raw(Table table, byte[] key, String remedy) {
        return new RecordName("key " + HexFormat.of().formatHex(key) + " in " + table, remedy);
    }

    private static String face(int face) {
        return face == 0 ? "" : " --face " + face;
    }

    private static String world(byte[] key) {
        return Keys.worldOf(key).equals(Protocol.DEFAULT_WORLD) ? "" : " --world " + word(Keys.worldOf(key));
    }

    /** Users' text as one word that is safe to print, and to paste into a shell. */
    private static String word(String text) {
        return text.matches("[\\w.:-]+")
                ? text
                : "'" + text.replaceAll("\\p{C}", "?").replace("'", "'\\''") + "'";
    }
}
