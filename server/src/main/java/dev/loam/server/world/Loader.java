package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;
import dev.loam.server.storage.ChunkSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends batches of chunks to the workers, publishes what comes back, and tries failed reads again. */
final class Loader {
    private static final Logger LOG = LoggerFactory.getLogger(Loader.class);
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long LOG_GAP_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final int MAX_DAMAGE_REPORTS = 10_000;

    /** One to work on and one waiting, so that a worker never idles while its result is looked at. */
    private static final int BATCHES_PER_WORKER = 2;

    private final WorldContext context;
    private final Residency residency;
    private final Source source;
    private final Queue<Retry> retries = new ArrayDeque<>();
    private final Set<ChunkPos> reportedDamage = new HashSet<>();
    private final Allowance failureLogs;
    private int batchesInFlight;

    /** Runs on workers, and gives one result for each chunk, in order. */
    interface Source {
        List<ChunkSource.Result> load(List<ChunkPos> chunks);
    }

    private record Load(Page page, int slot, ChunkPos chunk) {}

    private record Retry(Load load, long dueNanos) {}

    /** A result and, unless it failed, what to publish for it. */
    private record Outcome(ChunkSource.Result result, PublishedChunk chunk) {}

    Loader(WorldContext context, Residency residency, Source source) {
        this.context = context;
        this.residency = residency;
        this.source = source;
        failureLogs = new Allowance(LOG_GAP_NANOS, context.nowNanos());
    }

    boolean hasRoom() {
        return batchesInFlight < maxBatches();
    }

    int batchesInFlight() {
        return batchesInFlight;
    }

    /** Starts one batch, and returns its size. */
    int start(Demand demand, int max) {
        List<Load> batch = new ArrayList<>();
        demand.take(max, (page, slot) -> {
            residency.startLoading(page, slot);
            batch.add(new Load(page, slot, page.pos().chunk(slot)));
        });
        submit(batch);
        return batch.size();
    }

    /**
     * Takes at most one batch a tick, so that a failing disk does not keep the workers from all else. It may be one
     * batch over the limit, or a busy server would never have room for it.
     */
    void retryFailed() {
        retryFailed(LoadScheduler.BATCH_CHUNKS, maxBatches());
    }

    void retryFailed(int batchChunks, int limit) {
        List<Load> batch = new ArrayList<>();
        while (batchesInFlight <= Math.min(limit, maxBatches())
                && batch.size() < batchChunks
                && !retries.isEmpty()
                && context.nowNanos() - retries.element().dueNanos >= 0) {
            Load load = retries.remove().load;
            if (load.page.holders(load.slot) == 0) {
                residency.abandonLoading(load.page, load.slot);
            } else {
                batch.add(load);
            }
        }
        submit(batch);
    }

    private int maxBatches() {
        return BATCHES_PER_WORKER * context.workerCount();
    }

    private void submit(List<Load> batch) {
        if (!batch.isEmpty()) {
            batchesInFlight++;
            context.onWorker(() -> load(batch), outcomes -> finish(batch, outcomes));
        }
    }

    /** Runs on a worker. */
    private List<Outcome> load(List<Load> batch) {
        List<ChunkPos> chunks = new ArrayList<>(batch.size());
        batch.forEach(load -> chunks.add(load.chunk));
        List<Outcome> outcomes = new ArrayList<>(batch.size());
        for (ChunkSource.Result result : source.load(chunks)) {
            PublishedChunk chunk = result instanceof ChunkSource.Loaded loaded
                    ? PublishedChunk.of(loaded.snapshot())
                    : new PublishedChunk.Unavailable();
            outcomes.add(new Outcome(result, chunk));
        }
        return outcomes;
    }

    private void finish(List<Load> batch, List<Outcome> outcomes) {
        batchesInFlight--;
        Set<Page> pages = new LinkedHashSet<>();
        int fromDisk = 0;
        int generated = 0;
        for (int i = 0; i < batch.size(); i++) {
            Load load = batch.get(i);
            ChunkSource.Result result = outcomes.get(i).result;
            if (result instanceof ChunkSource.Failed failed) {
                retryLater(load, failed.cause());
                continue;
            }
            if (result instanceof ChunkSource.Corrupt corrupt) {
                reportDamage(load.chunk, corrupt.cause());
            } else if (result instanceof ChunkSource.Loaded loaded && loaded.stored()) {
                load.page.stored |= 1L << load.slot;
                fromDisk++;
            } else {
                generated++;
            }
            residency.finishLoading(load.page, load.slot, outcomes.get(i).chunk);
            pages.add(load.page);
        }
        residency.meters.fromDisk().increment(fromDisk);
        residency.meters.fromGenerator().increment(generated);
        context.outbox().tellAll(audience -> pages.forEach(audience::chunksLoaded));
    }

    private void retryLater(Load load, String cause) {
        context.metrics().storageErrors.increment();
        retries.add(new Retry(load, context.nowNanos() + RETRY_NANOS));
        if (failureLogs.spend((double) LOG_GAP_NANOS, context.nowNanos())) {
            LOG.warn("Cannot read {}, and will try again: {}", load.chunk, cause);
        }
    }

    private void reportDamage(ChunkPos chunk, String cause) {
        context.metrics().storageErrors.increment();
        if (reportedDamage.size() < MAX_DAMAGE_REPORTS && reportedDamage.add(chunk)) {
            LOG.error("The record of {} is damaged, so it is unavailable: {}. Run `loam check`.", chunk, cause);
        }
    }
}
