package dev.loam.server.world.game;

import dev.loam.protocol.Changes;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Fold;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Shows an edit to the modules and, unless one refuses it, makes its changes. */
final class Editing {
    private final Game game;
    private final Callbacks callbacks;
    private final boolean anyWakes;

    Editing(Game game) {
        this.game = game;
        callbacks = game.callbacks;
        anyWakes = game.rules.anyBlockWakes();
    }

    /** Returns null if the edit has been made, and otherwise why not. */
    @Nullable
    String edit(@Nullable GamePlayer player, Collection<? extends Game.EditPart> parts) {
        if (player != null && anyWakes && wouldLoseWakes(player, parts)) {
            return "too many updates wait for chunks that are not loaded, and this edit is beside one";
        }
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

    /** Whether the edit would wake more blocks in unloaded chunks than the player has room to defer. */
    private boolean wouldLoseWakes(GamePlayer player, Collection<? extends Game.EditPart> parts) {
        long room = Math.max(0, game.inboxes.room(player.name()));
        long changes = parts.stream().mapToLong(part -> part.changes().size()).sum();
        return changes * Face.ALL.length > room
                && parts.stream().mapToLong(this::wakesInUnloadedChunks).sum() > room;
    }

    private long wakesInUnloadedChunks(Game.EditPart part) {
        long wakes = 0;
        for (Face face : Face.ALL) {
            ChunkPos beside = face.of(part.chunk(), game.host.geometry());
            if (game.host.published(beside) == null) {
                Fold fold = face.fold(part.chunk(), game.host.geometry());
                wakes += part.changes()
                        .intStream()
                        .map(Changes::voxelIndex)
                        .filter(index -> face.leaves(index)
                                && game.host.contains(beside.block(fold.applyToVoxel(face.next(index)))))
                        .count();
            }
        }
        return wakes;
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
