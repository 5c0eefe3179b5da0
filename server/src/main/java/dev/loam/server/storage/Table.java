package dev.loam.server.storage;

/** The kinds of record. Each has its own space of keys. */
public enum Table {
    WORLD,
    CHUNK,
    JOURNAL,
    TICKET,
    /** A game's state that is in no chunk. */
    STATE,
    PLAYER,
    BAN,
    /** Damaged records and changes that could not be applied. The server never reads or deletes them. */
    QUARANTINE
}
