package dev.loam.client;

import dev.loam.protocol.ProtocolException;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Numbered requests of one kind that await their answers. Any thread may call. */
final class Requests<T> {
    private static final int MAX_WAITING = 1 << 16;

    private final Long2ObjectMap<CompletableFuture<T>> waiting = new Long2ObjectOpenHashMap<>();
    private long lastId;
    private @Nullable DisconnectedException failure;

    CompletableFuture<T> start(LongConsumer sendWithId) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        long id;
        synchronized (this) {
            if (failure != null) {
                return CompletableFuture.failedFuture(failure);
            }
            if (waiting.size() >= MAX_WAITING) {
                return CompletableFuture.failedFuture(
                        new IllegalStateException(MAX_WAITING + " requests are unanswered already"));
            }
            id = ++lastId;
            waiting.put(id, answer);
        }
        sendWithId.accept(id);
        return answer;
    }

    void answer(long id, T value) {
        CompletableFuture<T> answer;
        synchronized (this) {
            answer = waiting.remove(id);
        }
        if (answer == null) {
            throw new ProtocolException("an answer came to request " + id + ", which is not waiting for one");
        }
        answer.complete(value);
    }

    void failAll(DisconnectedException cause) {
        List<CompletableFuture<T>> lost;
        synchronized (this) {
            failure = cause;
            lost = List.copyOf(waiting.values());
            waiting.clear();
        }
        lost.forEach(answer -> answer.completeExceptionally(cause));
    }
}
