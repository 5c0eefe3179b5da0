package dev.loam.server.api;

import dev.loam.protocol.Position;

/**
 * Something that moves and that the server owns, for use inside a callback. It is stored with its chunk, so keep its id
 * and not the object. To change one that has been removed or unloaded throws.
 */
public interface Entity {
    /** Unique in its world, for ever. */
    long id();

    String kind();

    Position position();

    /** Returns false, and stays, if the place is outside the world, or in a chunk that is full or not loaded. */
    boolean moveTo(Position position);

    /** Up to 16 KiB. What is shared, at most 128 bytes of keys and values, goes to those who see the entity. */
    Data data();

    void remove();
}
