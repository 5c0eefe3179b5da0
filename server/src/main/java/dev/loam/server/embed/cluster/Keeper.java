package dev.loam.server.embed.cluster;

import static java.util.Objects.requireNonNull;

import dev.loam.server.config.ServerConfig;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.postgres.Database;
import dev.loam.server.storage.postgres.Heartbeat;
import dev.loam.server.storage.postgres.Lease;
import dev.loam.server.storage.postgres.Leases;
import dev.loam.server.storage.postgres.PostgresStore;
import dev.loam.server.world.World;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes what this server runs agree with the leases. Only a survey starts a tenure
 * or ends one, so a move whose outcome is unknown needs no care: the next survey tells. It decides on one thread of its
 * own, and any thread may call it.
 */
final class Keeper implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Keeper.class);
    private static final long FIRST_BAR_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long MAX_BAR_NANOS = TimeUnit.MINUTES.toNanos(1);

    private static final Duration COMMIT_PATIENCE = Duration.ofSeconds(10);
    private static final int NOTABLE_FAILURES = 10;

    private enum Stage {
        STARTING,
        RUNNING,
        STOPPING,
        /** The world has stopped, or never started. It must not run again in this epoch. */
        SPENT
    }

    private static final class Tenure {
        final Lease lease;
        volatile Stage stage = Stage.STARTING;
        volatile @Nullable World world;

        Tenure(Lease lease) {
            this.lease = lease;
        }
    }

    /** A world that failed to start here is left to others for a while. */
    private record Bar(long untilNanos, long lengthNanos) {}

    private final UUID self;
    private final ServerConfig config;
    private final Database database;
    private final Succession succession;
    private final Hosting hosting;
    private final Runnable onChange;
    private final ExecutorService thread =
            Executors.newSingleThreadExecutor(new DefaultThreadFactory("loam-keeper", true));
    private final ExecutorService movers = Executors.newCachedThreadPool(new DefaultThreadFactory("loam-mover", true));
    private final Map<String, Tenure> tenures = new ConcurrentHashMap<>();
    private final Map<String, Bar> bars = new ConcurrentHashMap<>();
    private final Balancer balancer = new Balancer(System.nanoTime());
    private final AtomicBoolean due = new AtomicBoolean();
    private final CompletableFuture<Void> joined = new CompletableFuture<>();
    private volatile Roster roster = Roster.EMPTY;
    private volatile boolean steady;
    private int failuresInARow;
    private volatile Profile.Stance stance = Profile.Stance.OPEN;

    /** {@code onChange} hears that a world has started or stopped here. */
    Keeper(UUID self, ServerConfig config, Database database, Hosting hosting, Runnable onChange) {
        this.self = self;
        this.config = config;
        this.database = database;
        this.hosting = hosting;
        this.onChange = onChange;
        succession = new Succession(self, new Leases(database));
    }

    Roster roster() {
        return roster;
    }

    /**
     * After an outage every server looks dead. So none is struck off until this one has been in touch for a whole
     * lease, in which a live one would have been heard.
     */
    void surveyed(Heartbeat.Survey survey) {
        steady = survey.inTouch().compareTo(config.cluster().lease()) >= 0;
        Roster next = roster.after(survey);
        hosting.knowOf(next.worldNames());
        roster = next;
        wake();
    }

    /** Completes once each of this server's worlds has a holder, and those that it holds run; fails if one cannot. */
    CompletableFuture<Void> joined() {
        return joined;
    }

    Profile.Stance stance() {
        return stance;
    }

    synchronized void take(Profile.Stance next) {
        if (stance != Profile.Stance.LEAVING) {
            stance = next;
            onChange.run();
            wake();
        }
    }

    Profile describe(String name, Profile.Address address) {
        Map<String, Integer> running = new TreeMap<>();
        worlds().forEach(world -> running.put(world.name(), world.status().players()));
        Set<String> serves = new TreeSet<>(config.worldNames());
        serves.removeIf(this::isBarred);
        return new Profile(name, address, stance, serves, Set.copyOf(bars.keySet()), running);
    }

    List<World> worlds() {
        return tenures.keySet().stream()
                .map(this::running)
                .filter(Objects::nonNull)
                .toList();
    }

    @Nullable
    World running(String world) {
        Tenure tenure = tenures.get(world);
        return tenure != null && tenure.stage == Stage.RUNNING ? tenure.world : null;
    }

    /** Null unless this very instance runs. */
    @Nullable
    Lease leaseOf(World world) {
        Tenure tenure = tenures.get(world.name());
        return tenure != null && tenure.world == world && tenure.stage == Stage.RUNNING ? tenure.lease : null;
    }

    Set<String> held() {
        return Set.copyOf(tenures.keySet());
    }

    @Override
    public void close() {
        thread.shutdownNow();
        movers.shutdownNow();
    }

    private void wake() {
        if (!due.getAndSet(true)) {
            try {
                thread.execute(this::reconcile);
            } catch (RejectedExecutionException e) {
                // It is closed.
            }
        }
    }

    private void reconcile() {
        due.set(false);
        Roster seen = roster;
        if (!seen.servers().containsKey(self)) {
            return;
        }
        List.copyOf(tenures.values()).forEach(tenure -> review(tenure, seen));
        seen.worldsOf(self).stream()
                .filter(world -> !tenures.containsKey(world))
                .forEach(world -> begin(requireNonNull(seen.leases().get(world))));
        balancer.due(seen, System.nanoTime())
                .filter(move -> move.from().equals(self))
                .map(move -> tenures.get(move.world()))
                .ifPresent(this::handOver);
        try {
            if (steady) {
                succession.strikeOffTheDead(seen);
            }
            succession.moveLeases(seen, this::isSpent);
            failuresInARow = 0;
        } catch (StorageException e) {
            if (++failuresInARow == NOTABLE_FAILURES && !joined.completeExceptionally(e)) {
                LOG.error("Cannot move leases, and will go on trying: {}", e.getMessage());
            }
        }
        if (config.worldNames().stream().allMatch(world -> isSettled(world, seen))) {
            joined.complete(null);
        }
    }

    private boolean isSettled(String world, Roster seen) {
        Roster.Server holder = seen.holderOf(world);
        return holder != null && (!holder.id().equals(self) || running(world) != null);
    }

    private void review(Tenure tenure, Roster seen) {
        String name = tenure.lease.world();
        if (tenure.lease.equals(seen.leases().get(name))) {
            if (stance == Profile.Stance.LEAVING
                    || (stance == Profile.Stance.DRAINING
                            && new Placement(seen).openHeirOf(name).isPresent())) {
                handOver(tenure);
            }
        } else if (tenure.stage == Stage.RUNNING) {
            LOG.warn("World '{}' was taken from this server while it was silent. Its players are sent after it.", name);
            end(tenure, () -> hosting.abandon(name));
        } else if (tenure.stage == Stage.SPENT) {
            World world = tenure.world;
            if (world != null) {
                hosting.gone(world);
            }
            tenures.remove(name);
            onChange.run();
        }
    }

    private void begin(Lease lease) {
        Tenure tenure = new Tenure(lease);
        tenures.put(lease.world(), tenure);
        if (stance == Profile.Stance.LEAVING || isBarred(lease.world())) {
            tenure.stage = Stage.SPENT;
        } else {
            movers.execute(() -> start(tenure));
        }
    }

    /** Runs on a mover. */
    private void start(Tenure tenure) {
        String name = tenure.lease.world();
        try {
            tenure.world = hosting.start(name, PostgresStore.under(tenure.lease, database, COMMIT_PATIENCE));
            bars.remove(name);
            tenure.stage = Stage.RUNNING;
            LOG.info("Running world '{}', in epoch {}", name, tenure.lease.epoch());
        } catch (Exception | LinkageError e) {
            Bar last = bars.get(name);
            long lengthNanos = last == null ? FIRST_BAR_NANOS : Math.min(2 * last.lengthNanos, MAX_BAR_NANOS);
            bars.put(name, new Bar(System.nanoTime() + lengthNanos, lengthNanos));
            tenure.stage = Stage.SPENT;
            if (!joined.completeExceptionally(e)) {
                LOG.error("Cannot start world '{}', so it is passed on: {}", name, e.getMessage());
            }
        }
        onChange.run();
        wake();
    }

    private boolean isBarred(String world) {
        Bar bar = bars.get(world);
        return bar != null && System.nanoTime() - bar.untilNanos < 0;
    }

    private void handOver(Tenure tenure) {
        if (tenure.stage == Stage.RUNNING) {
            LOG.info("Handing over world '{}'", tenure.lease.world());
            end(tenure, () -> hosting.stop(tenure.lease.world()));
        }
    }

    private void end(Tenure tenure, Runnable stop) {
        tenure.stage = Stage.STOPPING;
        movers.execute(() -> {
            try {
                stop.run();
            } finally {
                tenure.stage = Stage.SPENT; // Even if it threw: moving the lease fences whatever is left of the world.
                wake();
            }
        });
    }

    private boolean isSpent(Lease lease) {
        Tenure tenure = tenures.get(lease.world());
        return tenure != null && tenure.stage == Stage.SPENT && tenure.lease.equals(lease);
    }
}
