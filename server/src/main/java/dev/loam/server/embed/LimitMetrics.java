package dev.loam.server.embed;

import dev.loam.server.auth.Tls;
import dev.loam.server.config.ServerConfig;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufAllocatorMetricProvider;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.Supplier;

/** Gauges of what the whole server can run out of: memory, disk, and time until a backup or a certificate is due. */
final class LimitMetrics {
    private LimitMetrics() {}

    static void bind(MeterRegistry registry, ServerConfig config, MemoryBudget memory, Path dataDir, Tls tls) {
        ServerConfig.Backup backup = config.backup();
        gauge(registry, "memory.limit.bytes", "The memory that the whole process may use", memory::limitBytes);
        gauge(registry, "memory.network.bytes", "Netty's buffers outside the heap", LimitMetrics::networkBytes);
        gauge(registry, "disk.free.bytes", "Room left for the data folder", dataDir.toFile()::getUsableSpace);
        gauge(
                registry,
                "backup.interval.seconds",
                "Time between scheduled backups; 0 with no schedule",
                () -> backup.directory() == null ? 0 : backup.interval().toSeconds());
        gauge(
                registry,
                "tls.certificate.expiry.timestamp.seconds",
                "When the certificate in use expires; NaN with no TLS",
                () -> expirySeconds(tls));
    }

    private static double networkBytes() {
        return ByteBufAllocator.DEFAULT instanceof ByteBufAllocatorMetricProvider allocator
                ? (double) allocator.metric().usedDirectMemory()
                : Double.NaN;
    }

    private static double expirySeconds(Tls tls) {
        Instant expiry = tls.expiry();
        return expiry == null ? Double.NaN : (double) expiry.getEpochSecond();
    }

    private static void gauge(MeterRegistry registry, String name, String help, Supplier<Number> value) {
        Gauge.builder("loam." + name, value).description(help).register(registry);
    }
}
