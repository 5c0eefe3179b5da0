package dev.loam.server.embed;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/**
 * How one limit is shared out. The heap gets half, as the launcher arranges, and the world half of that, which leaves
 * the collector room. RocksDB gets a sixteenth, and so do the sockets in each direction and the connections that have
 * not logged in. The rest is for the JVM's code and stacks.
 */
public record MemoryBudget(long limitBytes, long heapBytes) {
    /** More would only duplicate the page cache. */
    private static final long MAX_STORE_BYTES = 256 << 20;

    /** A TLS handshake and a Login. */
    private static final int PENDING_LOGIN_BYTES = 32 << 10;

    /** The limit is the configured one, or else the container's, or else the machine's. */
    static MemoryBudget of(@Nullable Long configuredBytes) {
        long available =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        long limit = configuredBytes == null ? available : Math.min(configuredBytes, available);
        return new MemoryBudget(limit, limit / 2);
    }

    /** What the heap should be allowed under a configured limit. */
    public static long heapShare(long configuredBytes) {
        return of(configuredBytes).heapBytes;
    }

    long worldBytes() {
        return Math.min(heapBytes, Runtime.getRuntime().maxMemory()) / 2;
    }

    long storeBytes() {
        return Math.min(MAX_STORE_BYTES, limitBytes / 16);
    }

    long socketBytes() {
        return limitBytes / 16;
    }

    /** Strangers also get at most half of the file descriptors, since the store cannot save without some. */
    int pendingLogins(int configured) {
        long descriptors = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getMaxFileDescriptorCount()
                : Long.MAX_VALUE;
        return (int) Math.min(configured, Math.min(descriptors / 2, limitBytes / 16 / PENDING_LOGIN_BYTES));
    }
}
