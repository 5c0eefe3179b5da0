package dev.loam.server.world.game;

import dev.loam.protocol.BlockPos;
import dev.loam.server.api.GameWorld;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs modules' code, keeps or undoes what it did, and then runs the callbacks that follow from it. */
final class Callbacks {
    /** Blocks that place each other without end are cut off here. It is twice what the largest edit can call for. */
    private static final int MAX_FOLLOWERS = 1 << 20;

    private final Game game;
    private final Stage stage;
    private final Queue<Hook<Runnable>> followers = new ArrayDeque<>();

    /** How many have been queued since the queue was last empty. */
    private int followed;

    private boolean following;

    Callbacks(Game game) {
        this.game = game;
        stage = game.stage;
    }

    /** Returns null if the callback succeeded, and otherwise why it did not. */
    @Nullable
    String run(String module, Runnable callback) {
        return finish(stage.attempt(module, callback));
    }

    /** Runs a callback for something that has happened, which can be neither refused nor tried again. */
    void tell(String module, Runnable callback) {
        finish(stage.attempt(module, callback), true);
    }

    /** Tells each hook, as a callback of its own. */
    <T> void tell(List<Hook<BiConsumer<GameWorld, T>>> hooks, T subject) {
        for (int i = 0; i < hooks.size(); i++) {
            Hook<BiConsumer<GameWorld, T>> hook = hooks.get(i);
            tell(hook.module(), () -> hook.callback().accept(game.world, subject));
        }
    }

    /** Runs all of the hooks as one, and stops at the first that throws. {@link #finish} must follow. */
    @Nullable
    <T> Throwable attemptAll(List<Hook<T>> hooks, Consumer<T> call) {
        for (Hook<T> hook : hooks) {
            Throwable thrown = stage.attempt(hook.module(), () -> call.accept(hook.callback()));
            if (thrown != null) {
                return thrown;
            }
        }
        return null;
    }

    /** Ends an attempt, and answers as {@link #run} does. */
    @Nullable
    String finish(@Nullable Throwable thrown) {
        return finish(thrown, false);
    }

    /**
     * Adds the updates that an attempt wakes, unless it threw. Returns why it must be undone, or null if it can be kept.
     */
    @Nullable
    Throwable wake(@Nullable Throwable thrown, boolean withReserve) {
        return thrown != null || game.inboxes.hasRoomFor(game.blocks.wake(), withReserve)
                ? thrown
                : new Inboxes.FullException();
    }

    void keep() {
        game.blocks.keep();
        stage.keep();
        if (!following && !followers.isEmpty()) {
            together(() -> {});
        }
    }

    /** Holds back the callbacks that follow from several steps until the last of them is done. */
    void together(Runnable steps) {
        following = true;
        steps.run();
        for (Hook<Runnable> next = followers.poll(); next != null; next = followers.poll()) {
            game.flushIfFull();
            tell(next.module(), next.callback());
        }
        following = false;
        followed = 0;
    }

    void undo() {
        game.blocks.undo();
        stage.undo();
    }

    /** Queues a callback to run after the one that is being kept. */
    void follow(String module, BiConsumer<GameWorld, BlockPos> callback, BlockPos at) {
        if (++followed <= MAX_FOLLOWERS) {
            followers.add(new Hook<>(module, () -> callback.accept(game.world, at)));
        } else if (followed == MAX_FOLLOWERS + 1) {
            followers.add(new Hook<>(module, () -> {
                throw new IllegalStateException("placed blocks have set off more than " + MAX_FOLLOWERS + " callbacks");
            }));
        }
    }

    private @Nullable String finish(@Nullable Throwable thrown, boolean withReserve) {
        // Listeners hear of all terrain, and most of them change nothing.
        if (thrown == null && game.blocks.isEmpty() && stage.isEmpty()) {
            return null;
        }
        Throwable failure = wake(thrown, withReserve);
        if (failure != null) {
            undo();
            return stage.explain(failure);
        }
        keep();
        return null;
    }
}
