package dev.loam.server.embed.cluster;

import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.postgres.Letters;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Requests to other servers and their answers, as letters. Thread-safe. */
final class Post implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Post.class);
    private static final String ANSWER = "answer";
    private static final String UNKNOWN = "; a change that was asked for may or may not have been made";
    private static final int GLANCE_MILLIS = 100;

    /** Must not block. It answers at most once, from a thread that may block. */
    interface Handler {
        void handle(byte[] body, Consumer<byte[]> answer);
    }

    private final UUID self;
    private final Letters letters;
    private final Supplier<Roster> roster;
    private final Map<String, Handler> handlers = new ConcurrentHashMap<>();
    private final Map<UUID, BlockingQueue<byte[]>> awaited = new ConcurrentHashMap<>();

    /** One collection may wait behind the one under way, which is enough to miss no letter. */
    private final ExecutorService collector = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(1),
            new DefaultThreadFactory("loam-post", true),
            new ThreadPoolExecutor.DiscardPolicy());

    private volatile boolean behind;

    Post(UUID self, Letters letters, Supplier<Roster> roster) {
        this.self = self;
        this.letters = letters;
        this.roster = roster;
    }

    void on(String kind, Handler handler) {
        handlers.put(kind, handler);
    }

    void tell(UUID server, String kind, byte[] body) throws StorageException {
        letters.send(server, new Letters.Letter(UUID.randomUUID(), self, kind, body));
    }

    /** Blocks for the answer. Returns null if the server never read the request, and now never will. */
    byte @Nullable [] ask(Roster.Server server, String kind, byte[] body, Duration timeout) throws IOException {
        UUID id = UUID.randomUUID();
        BlockingQueue<byte[]> answers = new LinkedBlockingQueue<>();
        awaited.put(id, answers);
        try {
            letters.send(server.id(), new Letters.Letter(id, self, kind, body));
            long deadlineNanos = System.nanoTime() + timeout.toNanos();
            boolean listed;
            do {
                listed = roster.get().servers().containsKey(server.id());
                byte[] answer = answers.poll(GLANCE_MILLIS, TimeUnit.MILLISECONDS);
                if (answer != null) {
                    return answer;
                }
            } while (listed && System.nanoTime() - deadlineNanos < 0);
            if (letters.withdraw(server.id(), id)) {
                return null;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (StorageException e) {
            throw new IOException(e.getMessage() + UNKNOWN, e);
        } finally {
            awaited.remove(id);
        }
        throw new IOException("server " + server.profile().name() + " did not answer" + UNKNOWN);
    }

    void rang() {
        collector.execute(this::collect);
    }

    /** Collects again if the last try failed. */
    void catchUp() {
        if (behind) {
            rang();
        }
    }

    @Override
    public void close() {
        collector.shutdownNow();
    }

    private void collect() {
        try {
            behind = false;
            letters.collect(self).forEach(this::deliver);
        } catch (StorageException e) {
            behind = true;
        }
    }

    private void deliver(Letters.Letter letter) {
        BlockingQueue<byte[]> waiting = letter.kind().equals(ANSWER) ? awaited.get(letter.id()) : null;
        Handler handler = handlers.get(letter.kind());
        if (waiting != null) {
            waiting.add(letter.body());
        } else if (handler != null) {
            handler.handle(letter.body(), answer -> {
                try {
                    letters.send(letter.sender(), new Letters.Letter(letter.id(), self, ANSWER, answer));
                } catch (StorageException e) {
                    LOG.warn("Cannot answer another server's request: {}", e.getMessage());
                }
            });
        }
    }
}
