package dev.loam.server.world;

import static dev.loam.protocol.v1.EditResult.Status.CHUNK_UNAVAILABLE;
import static dev.loam.protocol.v1.EditResult.Status.STORAGE_UNAVAILABLE;
import static dev.loam.protocol.v1.EditResult.Status.UNEXPECTED_BLOCK;

import dev.loam.protocol.Changes;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.v1.EditResult;
import dev.loam.server.world.game.Game;
import dev.loam.server.world.game.GamePlayer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries an edit that the rules allow from its arrival to its answer: wait for its chunks, check, apply, commit. */
final class Edits {
    /** How far the disk, or loading, may fall behind before edits are refused. */
    private static final int MAX_BACKLOG_CHANGES = 512 << 10;

    private static final int MAX_WAITING_EDITS = 64 << 10;

    private final Chunks chunks;
    private final Commits commits;
    private final Journal journal;
    private final ExpandedChunks expanded;
    private final Game game;
    private long waitingChanges;
    private int waitingEdits;
    private boolean closed;

    Edits(Chunks chunks, Commits commits, Journal journal, ExpandedChunks expanded, Game game) {
        this.game = game;
        this.chunks = chunks;
        this.commits = commits;
        this.journal = journal;
        this.expanded = expanded;
    }

    /** An operator's edit has no player. */
    void submit(Object author, @Nullable GamePlayer player, BlockEdit edit, Consumer<EditOutcome> answer) {
        if (!chunks.waiting().has(author) && isLoaded(player, edit)) {
            apply(player, edit, answer);
        } else if (waitingChanges > MAX_BACKLOG_CHANGES || waitingEdits > MAX_WAITING_EDITS) {
            answer.accept(new EditOutcome(STORAGE_UNAVAILABLE, "too many edits are waiting for their chunks"));
        } else {
            applyOnceLoaded(author, player, edit, answer);
        }
    }

    /** Has the game do something, which answers why not or else null, and tells the outcome once it is durable. */
    void commit(Supplier<@Nullable String> change, Consumer<EditOutcome> answer) {
        String obstacle = obstacle();
        if (obstacle != null) {
            answer.accept(new EditOutcome(STORAGE_UNAVAILABLE, obstacle));
            return;
        }
        String refusal = change.get();
        commits.acknowledge(() -> answer.accept(
                refusal == null ? EditOutcome.COMMITTED : new EditOutcome(EditResult.Status.REFUSED, refusal)));
    }

    /** The game waits well before edits would be refused. */
    boolean hasRoomForGame() {
        return commits.hasRoomForGame()
                && journal.uncommittedChanges() < MAX_BACKLOG_CHANGES / 2
                && chunks.dirty().hasRoomForGame();
    }

    /** Refuses all edits from now on. */
    void close() {
        closed = true;
    }

    /** Why no change can be taken now, or null if one can. */
    @Nullable
    String obstacle() {
        if (closed) {
            return "the server is stopping";
        }
        if (commits.failure() != null) {
            return "the server cannot write to its storage";
        }
        if (journal.uncommittedChanges() > MAX_BACKLOG_CHANGES
                || commits.isBacklogFull()
                || chunks.dirty().isJournalFull()) {
            return "the server is too far behind with saving";
        }
        return null;
    }

    private boolean isLoaded(@Nullable GamePlayer player, BlockEdit edit) {
        for (ChunkPos chunk : game.needs(player, edit.chunks(), edit.parts())) {
            if (chunks.residency().published(chunk) == null) {
                return false;
            }
        }
        return true;
    }

    private void applyOnceLoaded(
            Object author, @Nullable GamePlayer player, BlockEdit edit, Consumer<EditOutcome> answer) {
        waitingChanges += edit.size();
        waitingEdits++;
        chunks.whenLoaded(author, game.needs(player, edit.chunks(), edit.parts()), loaded -> {
            waitingChanges -= edit.size();
            waitingEdits--;
            if (loaded || closed) {
                apply(player, edit, answer);
            } else {
                answer.accept(new EditOutcome(CHUNK_UNAVAILABLE, "a chunk did not load in time"));
            }
        });
    }

    private void apply(@Nullable GamePlayer player, BlockEdit edit, Consumer<EditOutcome> answer) {
        EditOutcome refusal = refusal(edit);
        if (refusal != null) {
            answer.accept(refusal);
            return;
        }
        EditOutcome surprise = surprise(edit);
        if (surprise != null) {
            // The block that was found may not be durable yet. A client that is retrying would take this answer to
            // mean that its first try was saved, so the answer waits until that is true.
            commits.acknowledge(() -> answer.accept(surprise));
            return;
        }
        commit(() -> game.edit(player, edit.parts()), answer);
    }

    private @Nullable EditOutcome refusal(BlockEdit edit) {
        String obstacle = obstacle();
        if (obstacle != null) {
            return new EditOutcome(STORAGE_UNAVAILABLE, obstacle);
        }
        for (ChunkPos chunk : edit.chunks()) {
            if (chunks.residency().published(chunk) instanceof PublishedChunk.Unavailable) {
                return new EditOutcome(CHUNK_UNAVAILABLE, "the record of " + chunk + " is damaged");
            }
        }
        return null;
    }

    private @Nullable EditOutcome surprise(BlockEdit edit) {
        for (BlockEdit.Part part : edit.parts()) {
            for (int i = 0; i < part.expectations().size(); i++) {
                int expected = part.expectations().getInt(i);
                int index = Changes.voxelIndex(expected);
                int found = expanded.voxels(part.chunk())[index];
                if (Changes.pack(index, found) != expected) {
                    return new EditOutcome(UNEXPECTED_BLOCK, part.chunk().block(index) + " has id " + found);
                }
            }
        }
        return null;
    }
}
