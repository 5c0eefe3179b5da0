package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.Voxels;
import dev.loam.server.storage.ChunkSource;
import dev.loam.server.storage.Patches;
import dev.loam.server.storage.Snapshot;
import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Carries changed blocks into far terrain, in rounds. A worker shrinks the changed chunks into their tiles'
 * {@link Patches}, a commit saves those, and then the tiles that are in memory are patched and sent again. All of it
 * is made of published state, so no tile shows what a crash could take back.
 */
final class TileUpdates {
    /** The least time between rounds, and so between two sendings of a tile. */
    private static final long GAP_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** With no horizon in the world, rounds only keep the next start and the next joiner from having much to do. */
    private static final long UNWATCHED_GAP_NANOS = TimeUnit.SECONDS.toNanos(60);

    /** A round of this many takes a second or two, so it does not wait. */
    private static final int MANY_CHUNKS = 4096;

    private static final int TILES_PER_JOB = 128;
    private static final int STALE_CHUNK_BYTES = 96;

    private final WorldContext context;
    private final ChunkSource source;
    private final Patches patches;
    private final Residency chunks;
    private final Residency tiles;
    private final Commits commits;

    /** Chunks that have changed since they were last taken for a round, oldest first. The store has each marked. */
    private final ObjectLinkedOpenHashSet<ChunkPos> stale = new ObjectLinkedOpenHashSet<>();

    /** Saved patches that the tiles in memory may lack. */
    private final Map<ChunkPos, Voxels> unshown = new LinkedHashMap<>();

    private long unshownBytes;
    private long roundStartNanos;
    private int leftInRound;
    private boolean saving;
    private boolean showing;

    private record Showing(Page page, ChunkPos tile, PublishedChunk before, Voxels patch) {
        /** Empty if it looks as it did. */
        Optional<PublishedChunk> after() {
            Voxels old = PublishedChunk.encoded(tile, before).base().getVoxels();
            Voxels patched = Patches.apply(VoxelCodec.decode(patch), VoxelCodec.decode(old));
            return patched.equals(old)
                    ? Optional.empty()
                    : Optional.of(PublishedChunk.of(new Snapshot(tile, 0, patched)));
        }
    }

    TileUpdates(WorldContext context, Ground ground, Residency chunks, Residency tiles, Commits commits) {
        this.context = context;
        this.chunks = chunks;
        this.tiles = tiles;
        this.commits = commits;
        source = ground.chunks();
        patches = new Patches(ground.records());
        roundStartNanos = context.nowNanos() - GAP_NANOS;
    }

    /** The open commit changes blocks of this chunk. */
    void changed(ChunkPos chunk) {
        if (stale.add(chunk)) {
            commits.open().markStale(chunk);
        }
    }

    int staleChunks() {
        return stale.size();
    }

    long memoryBytes() {
        return (long) stale.size() * STALE_CHUNK_BYTES + unshownBytes;
    }

    /** Rounds come promptly while somebody has a horizon, or once the editing is over. */
    void tick(boolean prompt) {
        long gapNanos = prompt || stale.size() > MANY_CHUNKS ? GAP_NANOS : UNWATCHED_GAP_NANOS;
        if (leftInRound == 0 && !stale.isEmpty() && context.nowNanos() - roundStartNanos >= gapNanos) {
            roundStartNanos = context.nowNanos();
            leftInRound = stale.size();
        }
        save();
        show();
    }

    /** One job at a time, each from the patches that the last one saved. */
    private void save() {
        if (saving || leftInRound == 0 || !commits.isKeepingUp()) {
            return;
        }
        saving = true;
        List<ChunkPos> taken = new ArrayList<>();
        for (; leftInRound > 0 && taken.size() < Patches.CHUNKS_PER_UPDATE; leftInRound--) {
            taken.add(stale.removeFirst());
        }
        // By then their changes are published. A chunk that is no longer in memory is in the store.
        commits.whenDurable(() -> {
            Map<ChunkPos, @Nullable PublishedChunk> latest = new LinkedHashMap<>();
            taken.forEach(chunk -> latest.put(chunk, chunks.published(chunk)));
            context.onWorker(() -> shrink(latest), outcome -> commit(taken, outcome));
        });
    }

    /** Runs on a worker. */
    private Patches.Outcome shrink(Map<ChunkPos, @Nullable PublishedChunk> latest) {
        Patches.Update update = patches.update();
        List<ChunkPos> unloaded = new ArrayList<>();
        latest.forEach((at, chunk) -> {
            if (chunk instanceof PublishedChunk.Encoded encoded) {
                update.add(at, encoded.expand());
            } else {
                unloaded.add(at);
            }
        });
        update.load(unloaded, source);
        return update.finish();
    }

    private void commit(List<ChunkPos> taken, Patches.Outcome outcome) {
        if (!outcome.failed().isEmpty()) {
            context.metrics().storageErrors.increment();
            stale.addAll(outcome.failed());
        }
        Map<ChunkPos, Voxels> made = outcome.patches();
        made.forEach(commits.open()::savePatch);
        taken.stream().filter(chunk -> !stale.contains(chunk)).forEach(commits.open()::unmarkStale);
        commits.whenDurable(() -> {
            saving = false;
            context.metrics().tilePatches.increment(made.size());
            made.forEach((tile, patch) -> {
                Voxels older = unshown.put(tile, patch);
                unshownBytes += patch.getSerializedSize() - (older == null ? 0 : older.getSerializedSize());
            });
        });
    }

    /** A tile that is loading may have read the older patch, so it waits. One that loads later reads this one. */
    private void show() {
        if (showing || unshown.isEmpty()) {
            return;
        }
        List<Showing> job = new ArrayList<>();
        for (Iterator<Map.Entry<ChunkPos, Voxels>> it = unshown.entrySet().iterator();
                it.hasNext() && job.size() < TILES_PER_JOB; ) {
            Map.Entry<ChunkPos, Voxels> entry = it.next();
            ChunkPos tile = entry.getKey();
            Page page = tiles.page(tile.page());
            if (page == null || (page.slots(ChunkState.LOADING) & 1L << tile.slot()) == 0) {
                PublishedChunk before = tiles.published(tile);
                if (before != null) {
                    job.add(new Showing(tiles.pin(tile.page(), 1L << tile.slot()), tile, before, entry.getValue()));
                }
                unshownBytes -= entry.getValue().getSerializedSize();
                it.remove();
            }
        }
        if (!job.isEmpty()) {
            showing = true;
            context.onWorker(() -> job.stream().map(Showing::after).toList(), after -> publish(job, after));
        }
    }

    private void publish(List<Showing> job, List<Optional<PublishedChunk>> after) {
        for (int i = 0; i < job.size(); i++) {
            Page page = job.get(i).page;
            int slot = job.get(i).tile.slot();
            after.get(i).ifPresent(tile -> {
                tiles.republish(page, slot, tile);
                context.outbox().tellAll(audience -> audience.tileChanged(page, slot));
            });
            tiles.release(page, 1L << slot);
        }
        showing = false;
        show();
    }
}
