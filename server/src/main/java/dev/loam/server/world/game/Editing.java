package dev.loam.server.world.game;

import dev.loam.protocol.Changes;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Fold;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;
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

    /** With no room to defer what it wakes, an edit has the chunks beside it loaded, and wakes their blocks directly. */
    Collection<ChunkPos> needs(
            @Nullable GamePlayer player, Collection<ChunkPos> edited, Collection<? extends Game.EditPart> parts) {
        Collection<ChunkPos> needed = game.columns.withData(edited);
        if (!wouldDeferTooMuch(player, parts)) {
            return needed;
        }
        Set<ChunkPos> withNeighbours = new LinkedHashSet<>(needed);
        for (Game.EditPart part : parts) {
            for (Face face : Face.ALL) {
                if (wakesBeyond(part, face) > 0) {
                    withNeighbours.add(face.of(part.chunk(), game.host.geometry()));
                }
            }
        }
        return withNeighbours;
    }

    /** Returns null if the edit has been made, and otherwise why not. */
    @Nullable
    String edit(@Nullable GamePlayer player, Collection<? extends Game.EditPart> parts) {
        if (wouldDeferTooMuch(player, parts)) {
            // The room went while it waited for its chunks.
            return "too many updates wait for chunks that are not loaded; send the edit again";
        }
        Throwable thrown = callbacks.attemptAll(game.rules.editChecks, check -> {
            for (Game.EditPart part : parts) {
                part.changes()
                        .forEach((int change) -> check.check(
                                game.world, player, part.chunk().block(Changes.voxelIndex(change)), (char) change));
            }
        });
        thrown = callbacks.wake(thrown, false);
        if (thrown != null) {
            return callbacks.finish(thrown);
        }
        callbacks.together(() -> {
            callbacks.keep();
            parts.forEach(this::apply);
        });
        return null;
    }

    private boolean wouldDeferTooMuch(@Nullable GamePlayer player, Collection<? extends Game.EditPart> parts) {
        if (!anyWakes) {
            return false;
        }
        long room = game.inboxes.room(Inboxes.payerFor(player), false);
        long changes = 0;
        for (Game.EditPart part : parts) {
            changes += part.changes().size();
        }
        return changes * Face.ALL.length > room
                && parts.stream().mapToLong(this::wakesInUnloadedChunks).sum() > room;
    }

    private long wakesInUnloadedChunks(Game.EditPart part) {
        return Stream.of(Face.ALL)
                .filter(face -> game.host.published(face.of(part.chunk(), game.host.geometry())) == null)
                .mapToLong(face -> wakesBeyond(part, face))
                .sum();
    }

    private long wakesBeyond(Game.EditPart part, Face face) {
        ChunkPos beside = face.of(part.chunk(), game.host.geometry());
        Fold fold = face.fold(part.chunk(), game.host.geometry());
        return part.changes()
                .intStream()
                .map(Changes::voxelIndex)
                .filter(index ->
                        face.leaves(index) && game.host.contains(beside.block(fold.applyToVoxel(face.next(index)))))
                .count();
    }

    /** Chunk by chunk, so that a wide edit does not have them all open at once. */
    private void apply(Game.EditPart part) {
        LiveChunk chunk = game.chunks.require(part.chunk());
        Throwable thrown = game.stage.attempt(
                "",
                () -> part.changes().forEach((int change) -> {
                    game.blocks.set(chunk, Changes.voxelIndex(change), (char) change);
                    // Nothing undoes an edit now, so what goes with its blocks needs no log, or limit.
                    game.stage.keep();
                }));
        if (thrown != null) {
            throw new IllegalStateException("an edit failed half way", thrown);
        }
        game.blocks.wake();
        callbacks.keep();
        game.flushIfFull();
    }
}
