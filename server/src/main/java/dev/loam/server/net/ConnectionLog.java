package dev.loam.server.net;

import dev.loam.protocol.v1.Disconnect;
import dev.loam.server.world.Allowance;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts how connections end, and logs a line for each that the server ends, at a bounded rate. Thread-safe. */
final class ConnectionLog {
    private static final Logger LOG = LoggerFactory.getLogger(ConnectionLog.class);
    private static final double LINES_PER_SECOND = 10;

    private final Map<Disconnect.Reason, Counter> drops = new EnumMap<>(Disconnect.Reason.class);
    private final Counter departures;
    private final Counter redirects;
    private final AtomicInteger connections = new AtomicInteger();
    private final Allowance lines = Allowance.forClient(System.nanoTime());

    ConnectionLog(MeterRegistry registry) {
        departures = counter(registry, "client_left");
        redirects = counter(registry, "redirected");
        for (Disconnect.Reason reason : Disconnect.Reason.values()) {
            if (reason != Disconnect.Reason.UNRECOGNIZED && reason != Disconnect.Reason.REASON_UNSPECIFIED) {
                drops.put(reason, counter(registry, reason.name().toLowerCase(Locale.ROOT)));
            }
        }
        Gauge.builder("loam.connections", connections::get)
                .description("Open game connections, logged in or not")
                .register(registry);
    }

    void opened() {
        connections.incrementAndGet();
    }

    void closed() {
        connections.decrementAndGet();
    }

    void left() {
        departures.increment();
    }

    void redirected() {
        redirects.increment();
    }

    void dropped(String who, Disconnect goodbye) {
        Objects.requireNonNull(drops.get(goodbye.getReason())).increment();
        if (goodbye.getReason() != Disconnect.Reason.SERVER_STOPPING && mayLog()) {
            LOG.info("Dropped {} ({}): {}", who, goodbye.getReason(), goodbye.getDetail());
        }
    }

    void refusedOrigin(String origin) {
        if (mayLog()) {
            String shown = origin.matches("[\\w.:/\\[\\]-]{1,100}") ? origin : "an unprintable origin";
            LOG.info("Refused a WebSocket from a page at {}: network.allowed_origins does not list it", shown);
        }
    }

    void failed(String who, Throwable cause) {
        if (mayLog()) {
            LOG.error("The connection of {} failed", who, cause);
        }
    }

    private synchronized boolean mayLog() {
        return lines.spend(Allowance.costNanos(1, LINES_PER_SECOND), System.nanoTime());
    }

    private static Counter counter(MeterRegistry registry, String reason) {
        return Counter.builder("loam.disconnects")
                .description("Game connections ended")
                .tag("reason", reason)
                .register(registry);
    }
}
