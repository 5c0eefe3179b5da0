package dev.loam.server.embed.cluster;

import dev.loam.protocol.admin.Json;
import dev.loam.protocol.v1.Endpoint;
import dev.loam.protocol.v1.Servers;
import dev.loam.server.auth.Refresher;
import dev.loam.server.config.ServerConfig;
import dev.loam.server.net.Directory;
import dev.loam.server.net.Whereabouts;
import dev.loam.server.ops.ClusterRoutes;
import dev.loam.server.ops.OpsServer;
import dev.loam.server.ops.Peers;
import dev.loam.server.storage.BanList;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.postgres.Database;
import dev.loam.server.storage.postgres.Heartbeat;
import dev.loam.server.storage.postgres.Leases;
import dev.loam.server.storage.postgres.Letters;
import dev.loam.server.world.World;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This server, as one of a cluster: from its joining to its leaving. Thread-safe. */
public final class Member implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Member.class);

    /** A little longer than a world is given to save. */
    private static final Duration LEAVE_PATIENCE = Duration.ofSeconds(7);

    private final UUID self = UUID.randomUUID();
    private final ServerConfig config;
    private final Database database;
    private final String folderId;
    private final Waits waits = new Waits();
    private final Keeper keeper;
    private final Post post;
    private final Seating seating;
    private final Locator locator;
    private final Refresher refresher = new Refresher(Duration.ofSeconds(1));
    private volatile @Nullable Heartbeat heartbeat;

    /** The folder's id must be held by this process alone. */
    public Member(ServerConfig config, Database database, String folderId, BanList bans, Hosting hosting) {
        this.config = config;
        this.database = database;
        this.folderId = folderId;
        keeper = new Keeper(self, config, database, hosting, this::changed);
        post = new Post(self, new Letters(database), keeper::roster);
        seating = new Seating(self, database, bans, keeper, post);
        locator = new Locator(self, config.worldNames(), database, bans, keeper, seating, post, waits);
    }

    public Directory directory() {
        return locator;
    }

    public ClusterRoutes.Controls controls() {
        return new Controls(self, database, keeper, waits);
    }

    public Peers peers() {
        return locator;
    }

    /** Returns once the worlds that fall to this server at once are running, or throws what kept one from starting. */
    public void join(Endpoint endpoint, Whereabouts players, OpsServer ops, SharedKeys keys) throws Exception {
        Leases leases = new Leases(database);
        leases.succeed(folderId);
        leases.declare(config.worldNames());
        seating.evictWith(players::evict);
        post.on(Locator.REQUEST, ops::serveRelayed);
        Heartbeat beat =
                new Heartbeat(database, self, folderId, config.cluster().lease(), new Pulse(endpoint, players));
        heartbeat = beat;
        beat.start();
        try {
            keeper.joined().get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Exception cause ? cause : e;
        }
        refresher.repeat("the cluster's secrets", keys::sync);
    }

    /** Hands over every world, and sends its players after it. */
    public void leave() {
        keeper.take(Profile.Stance.LEAVING);
        if (!waits.await(LEAVE_PATIENCE, () -> keeper.held().isEmpty())) {
            LOG.warn("Could not hand over {}. Other servers take them once the lease runs out.", keeper.held());
        }
    }

    public void bindMetrics(MeterRegistry registry) {
        Gauge.builder("loam.cluster.servers", () -> keeper.roster().servers().size())
                .description("Servers that are listed in the database")
                .register(registry);
        Gauge.builder("loam.cluster.worlds", () -> keeper.worlds().size())
                .description("Worlds that this server runs")
                .register(registry);
        Gauge.builder("loam.database.up", () -> database.absence() == null ? 1 : 0)
                .description("0 while the heartbeat cannot reach the database")
                .register(registry);
        FunctionCounter.builder("loam.database.statements", database, Database::statements)
                .description("Statements sent to the database, but for the heartbeat's")
                .register(registry);
    }

    /** For once no world runs here. */
    @Override
    public void close() {
        refresher.close();
        keeper.close();
        seating.close();
        post.close();
        Heartbeat beat = heartbeat;
        if (beat != null) {
            beat.close();
            try {
                new Leases(database).resign(self);
            } catch (StorageException e) {
                LOG.debug("This server stays listed until its lease runs out: {}", e.getMessage());
            }
        }
    }

    private void changed() {
        waits.changed();
        Heartbeat beat = heartbeat;
        if (beat != null) {
            beat.announce();
        }
    }

    /** Owned by the heartbeat's thread. */
    private final class Pulse implements Heartbeat.Listener {
        private final Profile.Address address;
        private final Whereabouts players;
        private Servers others = Servers.getDefaultInstance();

        Pulse(Endpoint endpoint, Whereabouts players) {
            address = Profile.Address.of(endpoint);
            this.players = players;
        }

        @Override
        public String profile() {
            return Json.write(
                    keeper.describe(Objects.requireNonNullElse(config.cluster().name(), address.text()), address));
        }

        @Override
        public void surveyed(Heartbeat.Survey survey) {
            keeper.surveyed(survey);
            if (!others.equals(locator.alternatives())) {
                others = locator.alternatives();
                players.tellAll(others);
            }
            waits.changed();
            post.catchUp();
        }

        @Override
        public void rang() {
            post.rang();
        }

        /** A world learns of it by a failed commit, so each makes one now, before it takes an edit that would hang. */
        @Override
        public void wentAway() {
            keeper.worlds().forEach(World::probeStorage);
            keeper.joined().completeExceptionally(new StorageException(String.valueOf(database.absence())));
            waits.changed();
        }
    }
}
