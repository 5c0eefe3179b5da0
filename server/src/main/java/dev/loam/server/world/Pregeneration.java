package dev.loam.server.world;

import dev.loam.protocol.ColumnPos;
import dev.loam.server.storage.Snapshot;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Stores generated terrain ahead of need. It loads chunks as any holder does and saves them through the world's own
 * commits, so it cannot race with an edit. Uniform chunks are quicker to generate than to read, and are left out.
 */
final class Pregeneration {
    private static final long TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(30);

    private Pregeneration() {}

    static void start(Engine engine, List<ColumnPos> columns, CompletableFuture<Integer> answer) {
        for (ColumnPos column : columns) {
            if (!engine.rules.bounds().contains(column)) {
                WorldAdmin.refuse(answer, column + " is outside the world", false);
                return;
            }
        }
        if (engine.memory.isShort()) {
            WorldAdmin.refuse(answer, "the server is short of memory", true);
            return;
        }
        Claim claim = engine.chunks.claimColumns(columns);
        engine.chunks.waiting().add(claim, claim, TIMEOUT_NANOS, loaded -> {
            String obstacle = loaded ? engine.edits.obstacle() : "the columns did not load in time";
            if (obstacle != null) {
                WorldAdmin.refuse(answer, obstacle, true);
                return;
            }
            int saved =
                    claim.parts().stream().mapToInt(part -> save(engine, part)).sum();
            engine.commits.acknowledge(() -> answer.complete(saved));
        });
    }

    /** A chunk that is neither stored nor dirty is as the generator made it. */
    private static int save(Engine engine, Claim.Part part) {
        Page page = part.page();
        int saved = 0;
        for (long rest = part.slots() & ~page.stored; rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            if (page.chunk(slot) instanceof PublishedChunk.Encoded chunk
                    && engine.chunks.dirty().get(page.pos().chunk(slot)) == null) {
                engine.commits
                        .open()
                        .save(new Snapshot(
                                page.pos().chunk(slot),
                                chunk.revision(),
                                chunk.base().getVoxels()));
                page.stored |= 1L << slot;
                saved++;
            }
        }
        return saved;
    }
}
