package dev.loam.server.world.game;

import dev.loam.protocol.Changes;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Shows an edit to the modules and, unless one refuses it, makes its changes. */
final class Editing {
    private final Game game;
    private final Callbacks callbacks;

    Editing(Game game) {
        this.game = game;
        callbacks = game.callbacks;
    }

    /** Returns null if the edit has been made, and otherwise why not. */
    @Nullable
    String edit(@Nullable GamePlayer player, Collection<? extends Game.EditPart> parts) {
        Throwable thrown = callbacks.attemptAll(game.rules.editChecks, check -> {
            for (Game.EditPart part : parts) {
                part.changes()
                        .forEach((int change) -> check.check(
                                game.world, player, part.chunk().block(Changes.voxelIndex(change)), (char) change));
            }
        });
        if (thrown != null) {
            return callbacks.finish(thrown);
        }
        callbacks.together(() -> {
            callbacks.finish(null);
            parts.forEach(this::apply);
        });
        return null;
    }

    /** Chunk by chunk, so that a wide edit does not have them all open at once. */
    private void apply(Game.EditPart part) {
        LiveChunk chunk = game.chunks.require(part.chunk());
        Throwable thrown = game.stage.attempt(
                "",
                () -> part.changes().forEach((int change) -> {
                    game.blocks.set(chunk, Changes.voxelIndex(change), (char) change);
                    // Nothing undoes an edit now, so the data and connections that go with its blocks need no log, or
                    // limit.
                    game.stage.keep();
                }));
        if (thrown != null) {
            throw new IllegalStateException("an edit failed half way", thrown);
        }
        callbacks.finish(null);
        game.flushIfFull();
    }
}
