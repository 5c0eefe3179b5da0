package dev.loam.server.storage;

import java.util.Locale;

/** The kinds of record. Each has its own space of keys. */
public enum Table {
    WORLD,
    CHUNK,
    /** What stored chunks change in the tiles of far terrain, and the chunks whose changes are not in there yet. */
    TILE,
    JOURNAL,
    TICKET,
    /** A game's state that is in no chunk. */
    STATE,
    PLAYER,
    BAN,
    /** Damaged records and changes that could not be applied. The server never reads or deletes them. */
    QUARANTINE;

    /** Its name in a store, and in reports. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether its keys start with a world's name. The other tables belong to the server. */
    public boolean isPerWorld() {
        return this != PLAYER && this != BAN;
    }
}
