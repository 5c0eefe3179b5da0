package dev.loam.server.world.game;

import dev.loam.server.api.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a callback all or nothing. What the callback can read back changes at once, and leaves here how to undo it.
 * All else, such as what is written or sent, waits here until the callback has returned.
 */
final class Stage {
    /** What one callback may do, apart from its blocks and updates. */
    private static final int MAX_STEPS = 1 << 20;

    private static final int MAX_REASON_LENGTH = 256;
    private static final Logger LOG = LoggerFactory.getLogger(Stage.class);
    private static final Duration LOG_GAP = Duration.ofSeconds(10);

    private final Host host;
    private final List<Runnable> undos = new ArrayList<>();
    private final List<Runnable> sequels = new ArrayList<>();
    private final Map<String, Instant> quietUntil = new HashMap<>();
    private String module = "";
    private boolean heedsBacklog;
    private long keptSteps;

    /** Null between callbacks. */
    private @Nullable Thread thread;

    Stage(Host host) {
        this.host = host;
    }

    /** Runs a module's code, and returns what it threw, or null. {@link #keep} or {@link #undo} must follow. */
    @Nullable
    Throwable attempt(String owner, Runnable callback) {
        module = owner;
        thread = Thread.currentThread();
        try {
            callback.run();
            return null;
        } catch (OutOfMemoryError e) {
            throw e;
        } catch (Throwable e) {
            return e;
        } finally {
            thread = null;
        }
    }

    /** Whose callback is running, or ran last. */
    String module() {
        return module;
    }

    void requireCallback() {
        if (thread != Thread.currentThread()) {
            throw new IllegalStateException("the world can be used only inside a callback, on that callback's thread");
        }
    }

    /** To be called before the change that it undoes. */
    void onUndo(Runnable undo) {
        requireStep();
        undos.add(undo);
    }

    void onKeep(Runnable sequel) {
        requireCallback();
        sequels.add(sequel);
    }

    /**
     * Runs callbacks that clients can set off without end while storage is behind, and that may be refused. All others
     * either wait for room before they start or come only once, and so may always write.
     */
    @Nullable
    Throwable withinBacklog(Supplier<@Nullable Throwable> attempts) {
        heedsBacklog = true;
        Throwable thrown = attempts.get();
        heedsBacklog = false;
        return thrown;
    }

    /** For what makes the backlog grow by more than a few bytes. */
    void requireRoom() {
        requireStep();
        if (heedsBacklog && host.refusesChanges()) {
            throw new IllegalStateException("the server is too far behind with saving");
        }
    }

    boolean isEmpty() {
        return undos.isEmpty() && sequels.isEmpty();
    }

    /** A running count of the steps that have been kept. */
    long keptSteps() {
        return keptSteps;
    }

    void keep() {
        keptSteps += undos.size() + sequels.size();
        undos.clear();
        for (int i = 0; i < sequels.size(); i++) {
            sequels.get(i).run();
        }
        sequels.clear();
    }

    void undo() {
        for (int i = undos.size() - 1; i >= 0; i--) {
            undos.get(i).run();
        }
        undos.clear();
        sequels.clear();
    }

    /** Logs a failure unless it is a refusal, and returns words that are fit for a player. */
    String explain(Throwable thrown) {
        if (thrown instanceof Refusal) {
            String reason = String.valueOf(thrown.getMessage());
            return reason.substring(0, Math.min(reason.length(), MAX_REASON_LENGTH));
        }
        host.count(Host.Event.CALLBACK_FAILED, 1);
        Instant now = host.now();
        if (!now.isBefore(quietUntil.getOrDefault(module, Instant.MIN))) {
            quietUntil.put(module, now.plus(LOG_GAP));
            LOG.error("A callback of module {} failed, and what it did is undone", module, thrown);
        }
        return thrown instanceof Inboxes.FullException
                ? String.valueOf(thrown.getMessage())
                : "module " + module + " failed";
    }

    private void requireStep() {
        requireCallback();
        if (undos.size() + sequels.size() >= MAX_STEPS) {
            throw new IllegalStateException("one callback has changed more than it may");
        }
    }
}
