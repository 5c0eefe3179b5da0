package dev.loam.server.embed.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.loam.protocol.Position;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.admin.Json;
import dev.loam.server.storage.BanList;
import dev.loam.server.storage.Envelope;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.WorldStore;
import dev.loam.server.storage.format.StoredPlayer;
import dev.loam.server.storage.postgres.Database;
import dev.loam.server.storage.postgres.Lease;
import dev.loam.server.storage.postgres.PostgresStore;
import dev.loam.server.storage.postgres.Seats;
import dev.loam.server.world.Destination;
import dev.loam.server.world.World;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sees that a player is on one server at a time, and hands their record from world to world. Thread-safe. Its work is
 * bounded by the players of this server, each of whom has one call under way at most.
 */
final class Seating implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Seating.class);
    private static final String EVICT = "evict";
    private static final int THREADS = 4;
    private static final int RETRY_MILLIS = 50;
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(4);

    private record Eviction(String player, long turn) {}

    private record Turn(long number, World world) {}

    private final UUID self;
    private final Seats seats;
    private final WorldStore store;
    private final BanList bans;
    private final Keeper keeper;
    private final Post post;
    private final AtomicLong turns = new AtomicLong();
    private final Map<String, Turn> seated = new ConcurrentHashMap<>();
    private final ScheduledExecutorService threads = new ScheduledThreadPoolExecutor(
            THREADS, new DefaultThreadFactory("loam-seats", true), new ThreadPoolExecutor.DiscardPolicy());

    Seating(UUID self, Database database, BanList bans, Keeper keeper, Post post) {
        this.self = self;
        this.bans = bans;
        this.keeper = keeper;
        this.post = post;
        seats = new Seats(database);
        store = PostgresStore.unfenced(database);
    }

    /** From now on, drops the players whom other servers ask for. */
    void evictWith(Consumer<String> drop) {
        post.on(EVICT, (body, answer) -> {
            Eviction eviction = Json.read(new String(body, UTF_8), Eviction.class);
            Turn turn = seated.get(eviction.player);
            if (turn != null && turn.number == eviction.turn) {
                drop.accept(eviction.player);
            } else {
                threads.execute(() -> free(eviction.player, eviction.turn));
            }
        });
    }

    /** Blocks. */
    Optional<Seats.Seat> elsewhere(String player) throws StorageException {
        return seats.of(player).filter(seat -> !seat.server().equals(self));
    }

    CompletableFuture<Void> seat(String player, World world) {
        Attempt attempt = new Attempt(player, world);
        threads.execute(attempt);
        return attempt.done;
    }

    CompletableFuture<Void> unseat(String player, @Nullable Destination destination) {
        Turn turn = seated.remove(player);
        CompletableFuture<Void> done = new CompletableFuture<>();
        if (destination == null && (turn == null || !keeper.held().contains(turn.world.name()))) {
            return completedFuture(null);
        }
        threads.execute(() -> {
            if (turn != null && destination != null && handOver(player, turn.number, destination)) {
                done.complete(null);
                return;
            }
            if (turn != null) {
                free(player, turn.number);
            }
            if (destination == null) {
                done.complete(null);
            } else {
                done.completeExceptionally(new StorageException("the player's record could not be handed over"));
            }
        });
        return done;
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    /** A seat that is left behind is freed when another server asks for it. */
    private void free(String player, long turn) {
        try {
            seats.free(player, self, turn);
        } catch (StorageException e) {
            LOG.debug("The seat of {} is left behind: {}", player, e.getMessage());
        }
    }

    /** The record comes to name its new world, so it goes there wherever the player next logs in. */
    private boolean handOver(String player, long turn, Destination destination) {
        byte[] key = Keys.player(player);
        try {
            byte[] before = store.read(Table.PLAYER, List.of(key)).get(0);
            if (before == null) {
                return false;
            }
            StoredPlayer.Builder record = Envelope.open(key, before, StoredPlayer.parser()).toBuilder();
            record.setWorld(destination.world())
                    .setVersion(record.getVersion() + 1)
                    .clearPose();
            if (destination.position() != null && isLegal(destination.position())) {
                record.setPose(destination.position().toWire());
            }
            return seats.handOver(player, self, turn, before, Envelope.seal(key, record.build()));
        } catch (StorageException e) {
            LOG.warn("Cannot hand {} to world '{}': {}", player, destination.world(), e.getMessage());
            return false;
        }
    }

    /** Any other place would make a record that cannot be read. */
    private static boolean isLegal(Position position) {
        try {
            Position.from(position.toWire());
            return true;
        } catch (ProtocolException e) {
            return false;
        }
    }

    /** Tries for a seat again and again, while whoever has it lets go. */
    private final class Attempt implements Runnable {
        final CompletableFuture<Void> done = new CompletableFuture<>();
        private final String player;
        private final World world;
        private final long deadlineNanos = System.nanoTime() + PATIENCE_NANOS;
        private Seats.@Nullable Seat asked;

        Attempt(String player, World world) {
            this.player = player;
            this.world = world;
        }

        @Override
        public void run() {
            try {
                Lease lease = keeper.leaseOf(world);
                if (lease == null) {
                    refuse("the world is moving to another server");
                } else if (take(lease)) {
                    bans.refresh(player); // Whoever bans them from now on finds the seat, and tells this server.
                    done.complete(null);
                } else if (System.nanoTime() - deadlineNanos > 0) {
                    refuse("another server has not yet let go of the player");
                } else {
                    askForIt();
                    var unused = threads.schedule(this, RETRY_MILLIS, TimeUnit.MILLISECONDS);
                }
            } catch (StorageException e) {
                refuse("the server cannot reach its storage");
            }
        }

        private boolean take(Lease lease) throws StorageException {
            Turn turn = new Turn(turns.incrementAndGet(), world);
            seated.put(player, turn);
            return seats.take(player, lease, turn.number);
        }

        private void askForIt() throws StorageException {
            Seats.Seat holder = elsewhere(player).orElse(null);
            if (holder != null && !holder.equals(asked)) {
                post.tell(
                        holder.server(),
                        EVICT,
                        Json.write(new Eviction(player, holder.turn())).getBytes(UTF_8));
                asked = holder;
            }
        }

        private void refuse(String why) {
            done.completeExceptionally(new StorageException(why));
        }
    }
}
