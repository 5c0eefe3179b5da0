package dev.loam.server.embed;

import java.util.ArrayDeque;
import java.util.Deque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a server has started, to be closed in reverse, whether it stops or fails half way through starting. */
final class Parts {
    private static final Logger LOG = LoggerFactory.getLogger(Parts.class);

    private final Deque<AutoCloseable> latestFirst = new ArrayDeque<>();

    synchronized <T extends AutoCloseable> T add(T part) {
        latestFirst.push(part);
        return part;
    }

    synchronized void closeAll() {
        while (!latestFirst.isEmpty()) {
            try {
                latestFirst.pop().close();
            } catch (Exception e) {
                LOG.error("A part of the server failed to close", e);
            }
        }
    }
}
