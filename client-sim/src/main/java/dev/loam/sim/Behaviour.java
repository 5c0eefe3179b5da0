package dev.loam.sim;

import dev.loam.client.ClientListener;
import dev.loam.client.Disconnection;
import dev.loam.protocol.Position;
import java.util.Optional;

/** What one bot does in its scenario. Owned by that bot's event loop. */
interface Behaviour {
    Position start();

    default boolean readsVoxels() {
        return false;
    }

    /** The listener for other players, if the bot watches them. */
    default Optional<ClientListener> watcher() {
        return Optional.empty();
    }

    /** False for a bot that stops reading, and so has no view to wait for and no ping to time. */
    default boolean readsSocket() {
        return true;
    }

    default void onWelcome(Bot bot) {}

    /** The connection has ended, and the client seeks another. If it finds one, {@link #onArrival} follows. */
    default void onInterrupted() {}

    /** The view is whole, after the login or {@link Bot#teleport}. */
    default void onArrival(Bot bot) {}

    /** Called every tick until time is up, except while the bot waits to arrive. */
    default void act(Bot bot) {}

    /** A ping that was sent at this time of the run has its answer. */
    default void onPong(Bot bot, int sentMillis) {}

    /** Called every tick once time is up: what the bot still waits for. If that never comes, it is a mismatch. */
    default Optional<String> outstanding(Bot bot) {
        return Optional.empty();
    }

    default boolean expects(Disconnection why) {
        return false;
    }
}
