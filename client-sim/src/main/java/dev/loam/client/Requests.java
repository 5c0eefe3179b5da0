package dev.loam.client;

import dev.loam.protocol.ProtocolException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Numbered requests of one kind that await their answers. Any thread may call. */
final class Requests<T> {
    private static final int MAX_WAITING = 1 << 16;

    private final AtomicLong lastId = new AtomicLong();
    private final Map<Long, CompletableFuture<T>> waiting = new ConcurrentHashMap<>();
    private volatile @Nullable DisconnectedException failure;

    CompletableFuture<T> start(LongConsumer sendWithId) {
        if (waiting.size() >= MAX_WAITING) {
            return CompletableFuture.failedFuture(
                    new IllegalStateException(MAX_WAITING + " requests are unanswered already"));
        }
        long id = lastId.incrementAndGet();
        CompletableFuture<T> answer = new CompletableFuture<>();
        waiting.put(id, answer);
        DisconnectedException failed = failure;
        if (failed == null) {
            sendWithId.accept(id);
        } else {
            failAll(failed);
        }
        return answer;
    }

    void answer(long id, T value) {
        CompletableFuture<T> answer = waiting.remove(id);
        if (answer == null) {
            throw new ProtocolException("an answer came to request " + id + ", which is not waiting for one");
        }
        answer.complete(value);
    }

    void failAll(DisconnectedException cause) {
        failure = cause;
        waiting.values().removeIf(answer -> answer.completeExceptionally(cause) || answer.isDone());
    }
}
