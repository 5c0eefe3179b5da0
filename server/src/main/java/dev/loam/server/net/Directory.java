package dev.loam.server.net;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.Endpoint;
import dev.loam.protocol.v1.Servers;
import dev.loam.server.storage.StorageException;
import dev.loam.server.world.Destination;
import dev.loam.server.world.World;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Where worlds run, and where players are beyond this server. The defaults are those of a server that stands alone.
 * Thread-safe, and only {@link #recall} blocks.
 */
public interface Directory {
    /** Where a world is. */
    sealed interface Place {}

    record Here(World world, @Nullable Endpoint server) implements Place {}

    record There(Endpoint server) implements Place {}

    record Nowhere(Disconnect.Reason reason, String detail) implements Place {}

    Set<String> worldNames();

    /** Waits a few seconds at most for a world that is changing hands. Never fails. */
    CompletableFuture<Place> find(String world);

    /** The world, if it runs here now. */
    @Nullable
    World local(String world);

    /** What to tell clients of the other servers, or null if there can be none. */
    default @Nullable Servers alternatives() {
        return null;
    }

    /** Whether a page with this origin, in lower case, may have come from a server of the cluster. */
    default boolean isOwnOrigin(String origin) {
        return false;
    }

    /** Brings this server's knowledge of a player's ban up to date, and names the world that they are in elsewhere. */
    default Optional<String> recall(String player) throws StorageException {
        return Optional.empty();
    }

    /**
     * Completes once no other server can write this player's record, having had them dropped there if need be. For each
     * player, one call of this or {@link #unseat} is under way at a time.
     */
    default CompletableFuture<Void> seat(String player, World world) {
        return completedFuture(null);
    }

    /** For once the record is on disk. With a destination, it first hands the record to that world, or fails. */
    default CompletableFuture<Void> unseat(String player, @Nullable Destination destination) {
        return completedFuture(null);
    }
}
