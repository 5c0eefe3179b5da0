package dev.loam.server.embed.cluster;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Questions that are asked again at each change in the cluster, until they have an answer. Thread-safe. */
final class Waits {
    private final Set<Runnable> questions = ConcurrentHashMap.newKeySet();

    /** Completes with the first answer, or with none after the time. The question must be quick. */
    <T> CompletableFuture<Optional<T>> until(Duration limit, Supplier<Optional<T>> question) {
        Optional<T> known = question.get();
        if (known.isPresent()) {
            return completedFuture(known);
        }
        CompletableFuture<Optional<T>> answer = new CompletableFuture<>();
        Runnable ask = () -> question.get().ifPresent(value -> answer.complete(Optional.of(value)));
        questions.add(ask);
        ask.run();
        return answer.completeOnTimeout(Optional.empty(), limit.toNanos(), TimeUnit.NANOSECONDS)
                .whenComplete((value, failure) -> questions.remove(ask));
    }

    /** Blocks, and returns whether the condition came to hold in time. */
    boolean await(Duration limit, BooleanSupplier condition) {
        return until(limit, () -> Optional.of(true).filter(yes -> condition.getAsBoolean()))
                .join()
                .isPresent();
    }

    void changed() {
        questions.forEach(Runnable::run);
    }
}
