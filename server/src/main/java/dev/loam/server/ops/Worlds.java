package dev.loam.server.ops;

import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.Json;
import dev.loam.server.storage.StorageException;
import dev.loam.server.world.RefusedException;
import dev.loam.server.world.World;
import dev.loam.server.world.WorldAdmin;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * How a handler finds the world that a request names, and waits for its answer. If the world is another server's, the
 * handler goes no further, and that server gets the whole request. So look for it before changing anything.
 */
public record Worlds(Supplier<Map<String, World>> running, Peers peers) {
    private static final int TIMEOUT_SECONDS = 45;
    private static final String OUTCOME_UNKNOWN = "; a change that was asked for may or may not have been made";

    public World of(Request request) {
        return named(request.world());
    }

    /** Those that run on this server now. */
    public Map<String, World> byName() {
        return running.get();
    }

    World named(String name) {
        Peers.Peer owner = peers.ownerOf(require(name));
        if (owner != null) {
            throw new Relay.Misdirected(owner);
        }
        return here(name);
    }

    World here(String name) {
        World world = byName().get(name);
        if (world == null) {
            throw ApiException.unavailable("world '" + name + "' is moving to another server");
        }
        return world;
    }

    /** Refuses a request for a world that does not exist, and keeps it on this server. */
    public void require(Request request) {
        require(request.world());
    }

    String require(String name) {
        if (!peers.worldNames().contains(name)) {
            throw ApiException.notFound(
                    "there is no world '" + name + "': this server has " + String.join(", ", peers.worldNames()));
        }
        return name;
    }

    /** If the player is on another server, ends the handler and passes the request there. */
    void followPlayer(String name) throws StorageException {
        Peers.Peer host = peers.hostOf(name);
        if (host != null) {
            throw new Relay.Misdirected(host);
        }
    }

    /** Has another server check something, by a {@link Router#fromPeers} route, and throws its refusal. */
    static void askOwner(Peers.Peer owner, String path, Object body) throws IOException {
        Response answer = Relay.forward(new Request(HttpMethod.POST, path, Json.write(body), false), owner);
        if (answer == null) {
            throw ApiException.unavailable("the world is moving to another server: try again");
        }
        if (!answer.http().status().equals(HttpResponseStatus.OK)) {
            throw new ApiException(
                    answer.http().status(),
                    String.valueOf(answer.read(AdminClient.Failure.class).error()));
        }
    }

    /** What the other servers answer to a request that changes nothing. Those that are slow are left out. */
    <T> List<T> askOthers(Request request, Class<T> type) {
        List<T> answers = new ArrayList<>();
        for (Peers.Peer peer : request.isRelayed() ? List.<Peers.Peer>of() : peers.others()) {
            try {
                Response response = Relay.forward(request, peer, Duration.ofSeconds(3));
                if (response != null && response.http().status().equals(HttpResponseStatus.OK)) {
                    answers.add(response.read(type));
                }
            } catch (IOException e) {
                // Left out.
            }
        }
        return answers;
    }

    /** Asks all worlds at once about a player, and returns as soon as one has them, so a slow world delays nothing. */
    boolean inAny(Function<WorldAdmin, CompletableFuture<Boolean>> question) {
        CompletableFuture<Boolean> found = new CompletableFuture<>();
        CompletableFuture<?>[] answers = byName().values().stream()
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
