package dev.loam.server.cli;

import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.admin.AdminException;
import dev.loam.server.ops.PregenRoutes.Order;
import dev.loam.server.ops.PregenRoutes.Stored;
import dev.loam.server.storage.Progress;
import dev.loam.server.storage.StorageException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Has an area generated, tile by tile. The stored chunks are its only record of progress. */
final class Pregen {
    /** Enough that a server's workers have a tile in hand while others wait for their commits. */
    static final int SERVER_CALLERS = 4;

    private static final int RETRY_SECONDS = 60;

    /** Several threads generate tiles at once. */
    interface Target {
        Tile generate(List<ColumnPos> columns) throws Exception;
    }

    /** Tiles are finished on one thread, in order. */
    interface Tile {
        /** Returns how many chunks were stored. */
        int finish() throws StorageException;
    }

    interface Server {
        Stored generate(Order order) throws AdminException;
    }

    record Result(long columns, long chunksStored, double seconds) {}

    private record Job(int columns, Future<Tile> tile) {}

    private Pregen() {}

    static Result run(PregenArea area, Target target, int threads, Progress progress)
            throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        List<ColumnPos> tiles = area.tiles();
        long total =
                tiles.stream().mapToLong(tile -> area.columnsOf(tile).size()).sum();
        progress.begin("Generating columns", total);
        ExecutorService callers = Executors.newFixedThreadPool(threads);
        Queue<Job> jobs = new ArrayDeque<>();
        long stored = 0;
        try {
            for (Iterator<ColumnPos> rest = tiles.iterator(); rest.hasNext() || !jobs.isEmpty(); ) {
                if (StopSignal.received().isDone()) {
                    throw stopped("interrupted", progress);
                }
                if (rest.hasNext() && jobs.size() < 2 * threads) {
                    List<ColumnPos> columns = area.columnsOf(rest.next());
                    jobs.add(new Job(columns.size(), callers.submit(() -> target.generate(columns))));
                } else {
                    Job job = jobs.remove();
                    stored += job.tile().get().finish();
                    progress.advance(job.columns());
                }
            }
        } catch (ExecutionException e) {
            throw stopped(
                    e.getCause() == null
                            ? e.toString()
                            : String.valueOf(e.getCause().getMessage()),
                    progress);
        } catch (StorageException e) {
            throw stopped(e.getMessage(), progress);
        } finally {
            callers.shutdownNow();
        }
        return new Result(total, stored, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos) / 1e3);
    }

    static Target through(Server server) {
        return columns -> {
            Stored stored = generate(server, columns);
            return stored::chunks;
        };
    }

    /** A world that is short of memory or behind with its saving refuses, and is given time. */
    private static Stored generate(Server server, List<ColumnPos> columns) throws AdminException, InterruptedException {
        Order order = new Order(
                columns.get(0).face(),
                columns.stream().map(column -> List.of(column.x(), column.z())).toList());
        for (int waited = 0; ; waited++) {
            try {
                return server.generate(order);
            } catch (AdminException e) {
                if (e.status() != HttpURLConnection.HTTP_UNAVAILABLE
                        || waited == RETRY_SECONDS
                        || StopSignal.received().isDone()) {
                    throw e;
                }
            }
            TimeUnit.SECONDS.sleep(1);
        }
    }

    private static IOException stopped(String why, Progress progress) {
        Progress.State state = progress.state();
        return new IOException("pregen stopped after " + state.done() + " of " + state.total()
                + " columns, and goes on if it is run again: " + why);
    }
}
