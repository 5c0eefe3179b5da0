package dev.loam.server.world;

import dev.loam.server.storage.Commit;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.WorldRecords;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The world's one ordered stream of commits. Changes gather in the open commit while the one before is written. A
 * commit that fails is tried again for ever, and nothing overtakes it.
 */
final class Commits {
    private static final Logger LOG = LoggerFactory.getLogger(Commits.class);
    private static final long FIRST_BACKOFF_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long MAX_BACKOFF_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** How many edits and records may wait behind the commit that is being written. */
    private static final int MAX_BACKLOG = 64 << 10;

    /** How many bytes of the game's state may. The game pauses at a quarter of this, and so seldom stops an edit. */
    private static final long MAX_BACKLOG_BYTES = 32 << 20;

    /** The game also pauses while one write takes longer than this. */
    private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** An answer waits at most this long for others to share its commit. */
    private static final long GAP_NANOS = World.TICK_NANOS / 2;

    private final WorldContext context;
    private final WorldRecords records;
    private Batch open = new Batch();
    private @Nullable Batch sealed;
    private boolean writing;
    private long sealedAtNanos;
    private long retryAtNanos;
    private long backoffNanos;
    private @Nullable String failure;

    private static final class Batch {
        final Commit commit = new Commit();
        final List<Runnable> beforeSeal = new ArrayList<>();
        final List<Runnable> whenDurable = new ArrayList<>();

        /** Whether somebody is waiting to be told that it is on disk. */
        boolean awaited;

        long bytes;
    }

    Commits(WorldContext context, WorldRecords records) {
        this.context = context;
        this.records = records;
        sealedAtNanos = context.nowNanos() - World.TICK_NANOS;
    }

    Commit open() {
        return open.commit;
    }

    /** Gives a last chance to add to the open commit. */
    void beforeSeal(Runnable task) {
        open.beforeSeal.add(task);
    }

    /** Runs once the open commit and all before it are durable. Tasks run in the order given. */
    void whenDurable(Runnable task) {
        open.whenDurable.add(task);
    }

    /** As {@link #whenDurable}, for an answer that somebody is waiting for. */
    void acknowledge(Runnable answer) {
        open.awaited = true;
        whenDurable(answer);
    }

    /** Why the latest write failed, or null if it did not. */
    @Nullable
    String failure() {
        return failure;
    }

    boolean isKeepingUp() {
        return failure == null && !isBacklogFull();
    }

    boolean isBacklogFull() {
        return open.whenDurable.size() > MAX_BACKLOG || open.bytes > MAX_BACKLOG_BYTES;
    }

    /** Counts something of the game's that waits in the open commit. */
    void weigh(long bytes) {
        open.bytes += bytes;
    }

    long backlogBytes() {
        return open.bytes + (sealed == null ? 0 : sealed.bytes);
    }

    boolean hasRoomForGame() {
        return isKeepingUp()
                && open.bytes < MAX_BACKLOG_BYTES / 4
                && (sealed == null || context.nowNanos() - sealedAtNanos < STALL_NANOS);
    }

    boolean isIdle() {
        return sealed == null && open.commit.isEmpty() && open.whenDurable.isEmpty();
    }

    /** Writes at each tick, and sooner for answers that wait. */
    void advance(boolean tick, Runnable lastWrites) {
        long now = context.nowNanos();
        if (sealed != null) {
            if (!writing && now - retryAtNanos >= 0) {
                write(sealed);
            }
        } else if (!isIdle() && (tick || nanosUntilDue() <= 0)) {
            lastWrites.run();
            Batch batch = open;
            batch.beforeSeal.forEach(Runnable::run);
            open = new Batch();
            sealed = batch;
            sealedAtNanos = now;
            write(batch);
        }
    }

    /** How soon {@link #advance} will write with no tick, unless something else happens first. */
    long nanosUntilDue() {
        return sealed == null && open.awaited ? sealedAtNanos + GAP_NANOS - context.nowNanos() : Long.MAX_VALUE;
    }

    private void write(Batch batch) {
        writing = true;
        context.onWriter(() -> tryWrite(batch), error -> {
            writing = false;
            error.ifPresentOrElse(this::failed, () -> succeeded(batch));
        });
    }

    /** Runs on the writer. An answer that changed nothing still vouches for the world, which another server may have. */
    private Optional<String> tryWrite(Batch batch) {
        try {
            if (!batch.commit.isEmpty()) {
                records.write(batch.commit);
            } else if (batch.awaited) {
                records.confirm();
            }
            return Optional.empty();
        } catch (StorageException e) {
            return Optional.of(e.getMessage());
        }
    }

    private void succeeded(Batch batch) {
        if (failure != null) {
            LOG.info("Saving works again");
        }
        failure = null;
        sealed = null;
        context.metrics().commitTime.record(context.nowNanos() - sealedAtNanos, TimeUnit.NANOSECONDS);
        batch.whenDurable.forEach(Runnable::run);
    }

    private void failed(String cause) {
        if (failure == null) {
            LOG.error("Cannot save, so edits are refused until a retry works: {}", cause);
        }
        backoffNanos = failure == null ? FIRST_BACKOFF_NANOS : Math.min(2 * backoffNanos, MAX_BACKOFF_NANOS);
        retryAtNanos = context.nowNanos() + backoffNanos;
        failure = cause;
        context.metrics().storageErrors.increment();
    }
}
