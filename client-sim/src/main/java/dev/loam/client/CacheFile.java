package dev.loam.client;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.loam.protocol.ContentHash;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Encoded voxels by their hash, in one file that cannot outgrow its size: a counter, a hash table, and a ring in which
 * the newest bytes overwrite the oldest. Nothing in it is trusted, since what is read counts only if it has the hash
 * that was asked for. So it needs no sync and no recovery, and any damage costs only misses. Owned by one thread.
 *
 * <p>The counter is how many bytes have ever gone into the ring. An entry of the table is four bytes of a hash, a
 * length, and the counter's value before those bytes were written.
 */
final class CacheFile implements Closeable {
    /** Above the largest chunk that the codec can make. */
    private static final int MAX_CHUNK_BYTES = 320 << 10;

    private static final int ENTRY_BYTES = 16;
    private static final int LENGTH_AT = 4;
    private static final int POSITION_AT = 8;
    private static final int BUCKET_BYTES = 16 * ENTRY_BYTES;

    /** An entry for each 256 bytes, where a chunk has about a thousand. */
    private static final int FILE_BYTES_PER_BUCKET = 4096;

    private static final long LOCK_RETRY_NANOS = 200_000;

    /** A file lock belongs to the whole process, which may have opened the file twice. */
    private static final Object PROCESS_LOCK = new Object();

    private final FileChannel file;
    private final long buckets;
    private final long ringStart;
    private final long ringBytes;
    private final Duration lockPatience;
    private boolean lockIsStuck;

    CacheFile(Path path, long sizeBytes, Duration lockPatience) throws IOException {
        this.lockPatience = lockPatience;
        buckets = sizeBytes / FILE_BYTES_PER_BUCKET;
        ringStart = (1 + buckets) * BUCKET_BYTES;
        ringBytes = sizeBytes - ringStart;
        file = FileChannel.open(path, CREATE, READ, WRITE);
        file.truncate(sizeBytes);
    }

    /** Null if they are not here. Voxels that will soon be overwritten are written anew, so those in use stay. */
    @Nullable
    ByteString get(ByteString hash) throws IOException {
        ByteBuffer bucket = read(bucketStart(hash), BUCKET_BYTES);
        for (int entry = 0; entry < BUCKET_BYTES; entry += ENTRY_BYTES) {
            int length = bucket.getInt(entry + LENGTH_AT);
            long position = bucket.getLong(entry + POSITION_AT);
            if (bucket.getInt(entry) == tag(hash) && length > 0 && length <= MAX_CHUNK_BYTES) {
                ByteString voxels =
                        UnsafeByteOperations.unsafeWrap(read(ringStart + Math.floorMod(position, ringBytes), length)
                                .array());
                if (ContentHash.of(voxels).equals(hash)) {
                    if (isOlder(counter() - position, ringBytes / 2)) {
                        renew(hash, voxels);
                    }
                    return voxels;
                }
            }
        }
        return null;
    }

    void put(ByteString voxels) throws IOException {
        ByteString hash = ContentHash.of(voxels);
        if (voxels.size() <= MAX_CHUNK_BYTES && get(hash) == null) {
            append(hash, voxels);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void renew(ByteString hash, ByteString voxels) {
        try {
            append(hash, voxels);
        } catch (IOException e) {
            // The voxels are good all the same, and the next put tells of the trouble.
        }
    }

    /** A process may be paused while it has the lock. This waits for that once, and not again for each chunk. */
    private void append(ByteString hash, ByteString voxels) throws IOException {
        long startNanos = System.nanoTime();
        while (!tryAppend(hash, voxels)) {
            if (lockIsStuck || System.nanoTime() - startNanos > lockPatience.toNanos()) {
                lockIsStuck = true;
                throw new IOException("another process keeps the cache locked");
            }
            LockSupport.parkNanos(LOCK_RETRY_NANOS);
        }
        lockIsStuck = false;
    }

    private boolean tryAppend(ByteString hash, ByteString voxels) throws IOException {
        synchronized (PROCESS_LOCK) {
            // Far past the end, since on Windows a lock keeps readers out.
            try (FileLock lock = file.tryLock(Long.MAX_VALUE - 1, 1, false)) {
                if (lock == null) {
                    return false;
                }
                long position = counter();
                long room = ringBytes - position % ringBytes;
                position += room < voxels.size() ? room : 0;
                write(0, ByteBuffer.allocate(Long.BYTES).putLong(0, position + voxels.size()));
                write(ringStart + position % ringBytes, voxels.asReadOnlyByteBuffer());
                ByteBuffer entry = ByteBuffer.allocate(ENTRY_BYTES)
                        .putInt(tag(hash))
                        .putInt(voxels.size())
                        .putLong(position);
                write(entryToReplace(hash, position), entry.flip());
                return true;
            }
        }
    }

    /** Where in the file the hash's own entry is, or else an empty one, or else the oldest of its bucket. */
    private long entryToReplace(ByteString hash, long now) throws IOException {
        ByteBuffer bucket = read(bucketStart(hash), BUCKET_BYTES);
        int oldest = 0;
        long oldestAge = 0;
        for (int entry = 0; entry < BUCKET_BYTES; entry += ENTRY_BYTES) {
            if (bucket.getInt(entry) == tag(hash)) {
                return bucketStart(hash) + entry;
            }
            long age = bucket.getInt(entry + LENGTH_AT) == 0 ? -1 : now - bucket.getLong(entry + POSITION_AT);
            if (isOlder(age, oldestAge)) {
                oldest = entry;
                oldestAge = age;
            }
        }
        return bucketStart(hash) + oldest;
    }

    /** A negative age comes of damage, and counts as very old. */
    private static boolean isOlder(long age, long than) {
        return Long.compareUnsigned(age, than) > 0;
    }

    /** Whatever the file holds, this is positive and far from overflowing. */
    private long counter() throws IOException {
        return read(0, Long.BYTES).getLong(0) & (Long.MAX_VALUE >> 1);
    }

    private long bucketStart(ByteString hash) {
        return (1 + Math.floorMod(hash.asReadOnlyByteBuffer().getLong(), buckets)) * BUCKET_BYTES;
    }

    private static int tag(ByteString hash) {
        return hash.substring(Long.BYTES).asReadOnlyByteBuffer().getInt();
    }

    /** Zeros past the end of the file. */
    private ByteBuffer read(long at, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        int count = 0;
        while (bytes.hasRemaining() && count >= 0) {
            count = file.read(bytes, at + bytes.position());
        }
        return bytes;
    }

    private void write(long at, ByteBuffer bytes) throws IOException {
        for (long next = at; bytes.hasRemaining(); ) {
            next += file.write(bytes, next);
        }
    }
}
