package dev.loam.server.ops;

import dev.loam.server.storage.StorageException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The other servers, as the admin API needs them. The defaults are those of a server that stands alone. May block. */
public interface Peers {
    /** Another server. */
    interface Peer {
        /**
         * Has it carry out a request. Returns null if it surely has not and never will; throws if that is unknown.
         */
        byte @Nullable [] call(byte[] request, Duration timeout) throws IOException;
    }

    /** All the worlds, wherever they run. */
    Set<String> worldNames();

    /** Null if the world runs here. Waits for one that is changing hands, and throws {@link ApiException} if it is nowhere. */
    default @Nullable Peer ownerOf(String world) {
        return null;
    }

    /** Null if the player is on this server, or on none. */
    default @Nullable Peer hostOf(String player) throws StorageException {
        return null;
    }

    /** What {@link #withId} knows this server by. Strangers cannot guess it. */
    default String id() {
        return "";
    }

    /** Null unless it is another server's id, and that server is answering. */
    default @Nullable Peer withId(String id) {
        return null;
    }

    /** Those that are answering. */
    default List<Peer> others() {
        return List.of();
    }
}
