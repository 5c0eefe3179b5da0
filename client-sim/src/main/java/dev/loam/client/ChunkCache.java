package dev.loam.client;

import com.google.protobuf.ByteString;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Chunks kept on disk between connections, by their content, for {@link ClientOptions#cache}. Any number of clients and
 * processes may share one, whatever their servers and worlds. Any thread may call, and the disk is left to a thread of
 * its own. When the disk fails, chunks come from the server.
 */
public final class ChunkCache implements Closeable {
    public static final long DEFAULT_BYTES = 256 << 20;
    public static final long MIN_BYTES = 1 << 20;

    private static final String FILE = "chunks.loam-cache";

    /** Beyond this the disk is too slow, and chunks are not kept. */
    private static final int MAX_UNWRITTEN_BYTES = 64 << 20;

    private static final int TASK_BYTES = 128;
    private static final Duration LOCK_PATIENCE = Duration.ofSeconds(10);

    private final CacheFile file;
    private final ExecutorService thread =
            Executors.newSingleThreadExecutor(new DefaultThreadFactory("loam-cache", true));
    private final Semaphore room = new Semaphore(MAX_UNWRITTEN_BYTES);
    private volatile @Nullable IOException failure;

    private ChunkCache(CacheFile file) {
        this.file = file;
    }

    public static ChunkCache open(Path folder) throws IOException {
        return open(folder, DEFAULT_BYTES);
    }

    /** Makes the folder if need be. Give it the same size each time: under another, what it holds is not found. */
    public static ChunkCache open(Path folder, long maxBytes) throws IOException {
        if (maxBytes < MIN_BYTES) {
            throw new IllegalArgumentException("a cache needs at least " + MIN_BYTES + " bytes");
        }
        return new ChunkCache(new CacheFile(Files.createDirectories(folder).resolve(FILE), maxBytes, LOCK_PATIENCE));
    }

    /** The latest trouble with the disk, if there has been any. */
    public Optional<IOException> failure() {
        return Optional.ofNullable(failure);
    }

    /** Waits until what has been received is written. Clients that still use it then fetch everything. */
    @Override
    public synchronized void close() throws IOException {
        if (!thread.isShutdown()) {
            CompletableFuture.runAsync(thread::shutdown, thread).join();
            file.close();
        }
    }

    /** The encoded voxels of those hashes that are here. It sees all that was kept before. */
    CompletableFuture<Map<ByteString, ByteString>> find(List<ByteString> hashes) {
        try {
            return CompletableFuture.supplyAsync(() -> read(hashes), thread);
        } catch (RejectedExecutionException closed) {
            return CompletableFuture.completedFuture(Map.of());
        }
    }

    void keep(ByteString encodedVoxels) {
        int bytes = TASK_BYTES + encodedVoxels.size();
        if (!room.tryAcquire(bytes)) {
            return;
        }
        try {
            thread.execute(() -> {
                write(encodedVoxels);
                room.release(bytes);
            });
        } catch (RejectedExecutionException closed) {
            room.release(bytes);
        }
    }

    private Map<ByteString, ByteString> read(List<ByteString> hashes) {
        Map<ByteString, ByteString> found = new HashMap<>();
        for (ByteString hash : hashes) {
            try {
                ByteString voxels = file.get(hash);
                if (voxels != null) {
                    found.put(hash, voxels);
                }
            } catch (IOException e) {
                failure = e;
            }
        }
        return found;
    }

    private void write(ByteString encodedVoxels) {
        try {
            file.put(encodedVoxels);
        } catch (IOException e) {
            failure = e;
        }
    }
}
