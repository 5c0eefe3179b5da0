package dev.loam.server.api;

import dev.loam.protocol.Position;

/** Something that moves and that the server owns. It is stored with its chunk, so keep its id and not the object. */
public interface Entity {
    /** Unique in its world, for ever. */
    long id();

    String kind();

    Position position();

    /** Returns false, and stays, if the place is outside the world, or in a chunk that is full or not loaded. */
    boolean moveTo(Position position);

    Data data();

    void remove();
}
