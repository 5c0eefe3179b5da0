package dev.loam.server.ops;

import dev.loam.server.world.RefusedException;
import dev.loam.server.world.World;
import dev.loam.server.world.WorldAdmin;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** How a handler finds the world that a request names, and waits for its answer. */
public record Worlds(World main) {
    private static final int TIMEOUT_SECONDS = 45;
    private static final String OUTCOME_UNKNOWN = "; a change that was asked for may or may not have been made";

    public World of(Request request) {
        if (!request.world().equals(main.name())) {
            throw ApiException.notFound("there is no world '" + request.world() + "': the only one is " + main.name());
        }
        return main;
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
