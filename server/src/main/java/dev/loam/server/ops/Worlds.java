package dev.loam.server.ops;

import dev.loam.server.world.RefusedException;
import dev.loam.server.world.World;
import dev.loam.server.world.WorldAdmin;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** How a handler finds the world that a request names, and waits for its answer. */
public record Worlds(Map<String, World> byName) {
    private static final int TIMEOUT_SECONDS = 45;
    private static final String OUTCOME_UNKNOWN = "; a change that was asked for may or may not have been made";

    public World of(Request request) {
        return named(request.world());
    }

    public World named(String name) {
        World world = byName.get(name);
        if (world == null) {
            throw ApiException.notFound(
                    "there is no world '" + name + "': this server has " + String.join(", ", byName.keySet()));
        }
        return world;
    }

    /** Asks all worlds at once about a player, and returns as soon as one has them, so a slow world delays nothing. */
    boolean inAny(Function<WorldAdmin, CompletableFuture<Boolean>> question) {
        CompletableFuture<Boolean> found = new CompletableFuture<>();
        CompletableFuture<?>[] answers = byName.values().stream()
                .map(world -> question.apply(world.admin()).thenAccept(yes -> {
                    if (yes) {
                        found.complete(true);
                    }
                }))
                .toArray(CompletableFuture[]::new);
        return await(
                found.applyToEither(CompletableFuture.allOf(answers).thenApply(all -> found.isDone()), yes -> yes));
    }

    public WorldAdmin admin(Request request) {
        return of(request).admin();
    }

    /** Blocks, and turns a refusal into an {@link ApiException}. */
    public static <T> T await(CompletableFuture<T> answer) {
        try {
            return answer.get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RefusedException refusal) {
                String why = String.valueOf(refusal.getMessage());
                throw refusal.isTemporary() ? ApiException.unavailable(why) : ApiException.conflict(why);
            }
            throw new IllegalStateException(e);
        } catch (TimeoutException e) {
            throw new ApiException(
                    HttpResponseStatus.GATEWAY_TIMEOUT,
                    "the world did not answer in " + TIMEOUT_SECONDS + " s" + OUTCOME_UNKNOWN);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ApiException(HttpResponseStatus.GATEWAY_TIMEOUT, "the server has stopped" + OUTCOME_UNKNOWN);
        }
    }
}
