package dev.loam.server.simulator;

import dev.loam.server.fixture.MockClient;

/**
 * One kind of action, or of check, or both. To add one, write it in a file of its own and list it in {@link
 * Simulation}. Its constructor offers its actions, and all its choices come from the simulation's one random source.
 */
interface Part {
    /** A client has asked to log in. */
    default void connected(String name, MockClient client) {}

    /** The server is down, and is about to recover. */
    default void down() {}

    /** The server has recovered, and has not yet taken a step. */
    default void started() {}

    /** Ends this part's faults for good. */
    default void heal() {}

    /** The faults are over, all has come to rest, and the players are still there. */
    default void atRest() {}

    /** The players have gone as well. */
    default void deserted() {}
}
