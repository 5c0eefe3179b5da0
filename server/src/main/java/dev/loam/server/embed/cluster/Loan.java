package dev.loam.server.embed.cluster;

import static java.util.Objects.requireNonNull;

import dev.loam.protocol.admin.Json;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.WorldStore;
import dev.loam.server.storage.postgres.Database;
import dev.loam.server.storage.postgres.Heartbeat;
import dev.loam.server.storage.postgres.Lease;
import dev.loam.server.storage.postgres.Leases;
import dev.loam.server.storage.postgres.PostgresStore;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A world's lease, held by an offline command. No server runs the world until it is closed, or the command dies. */
public final class Loan implements AutoCloseable {
    private static final Duration LEASE = Duration.ofSeconds(10);
    private static final int SURVEY_SECONDS = 30;

    private final UUID self = UUID.randomUUID();
    private final Database database;
    private final Leases leases;
    private final Heartbeat heartbeat;
    private final BlockingQueue<Heartbeat.Survey> latest = new LinkedBlockingQueue<>(1);
    private final WorldStore store;

    /** Throws if a live server has the world. Waits out the lease of one that has died. */
    public Loan(Database database, String world) throws StorageException {
        this.database = database;
        leases = new Leases(database);
        leases.declare(List.of(world));
        heartbeat = new Heartbeat(database, self, self.toString(), LEASE, new Heartbeat.Listener() {
            @Override
            public String profile() {
                return Json.write(Profile.ofCommand());
            }

            @Override
            public void surveyed(Heartbeat.Survey survey) {
                latest.clear();
                latest.add(survey);
            }
        });
        heartbeat.start();
        try {
            store = PostgresStore.under(borrow(world), database, Database.PATIENCE);
        } catch (StorageException e) {
            close();
            throw e;
        }
    }

    public WorldStore store() {
        return store;
    }

    @Override
    public void close() {
        heartbeat.close();
        try {
            leases.resign(self);
        } catch (StorageException e) {
            // The lease runs out by itself.
        }
    }

    private Lease borrow(String world) throws StorageException {
        Roster.Server first = null;

        while (true) {
            Roster roster = Roster.EMPTY.after(nextSurvey());
            Lease lease = requireNonNull(roster.leases().get(world));
            Roster.Server holder = roster.holderOf(world);
            if (holder == null) {
                leases.move(lease, self, self);
            } else if (holder.id().equals(self)) {
                return lease;
            } else if (holder.isExpired()) {
                leases.expire(holder.id());
            } else if (first == null) {
                first = holder;
            } else if (!holder.id().equals(first.id()) || holder.beatAtMillis() != first.beatAtMillis()) {
                throw new StorageException("world '%s' is in use by %s: stop the servers that can run it"
                        .formatted(world, holder.profile().name()));
            }
        }
    }

    private Heartbeat.Survey nextSurvey() throws StorageException {
        try {
            Heartbeat.Survey survey = latest.poll(SURVEY_SECONDS, TimeUnit.SECONDS);
            if (survey != null) {
                return survey;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new StorageException(Objects.requireNonNullElse(database.absence(), "the database does not answer"));
    }
}
