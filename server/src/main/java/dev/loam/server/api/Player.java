package dev.loam.server.api;

import dev.loam.protocol.Position;
import dev.loam.protocol.Scope;
import org.jspecify.annotations.Nullable;

/** Somebody who is in the world, for use inside a callback. Each visit is a new object, so keep the name. */
public interface Player {
    String name();

    Position position();

    boolean may(Scope scope);

    /** Up to 256 KiB; what is shared goes to them alone. A change is refused if they have left or their record is damaged. */
    Data data();

    /** Sends up to 64 KiB, once all that has happened so far is on disk. */
    void send(String channel, byte[] payload);

    /**
     * Moves the player to a place in this world or another, once all that has happened so far is on disk. No place, or
     * one outside the world, means its spawn. Throws {@link IllegalArgumentException} if there is no such world.
     */
    void moveTo(String world, @Nullable Position place);
}
