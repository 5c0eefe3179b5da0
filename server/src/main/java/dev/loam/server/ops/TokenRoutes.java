package dev.loam.server.ops;

import dev.loam.protocol.Scope;
import dev.loam.server.auth.TokenIssuer;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Signs players' tokens. */
public final class TokenRoutes {
    private static final int MAX_NAMES = 1000;
    private static final long DEFAULT_TTL_SECONDS = 24 * 60 * 60;

    public record Order(
            List<String> names,
            @Nullable List<String> scopes,
            @Nullable Long ttlSeconds) {}

    public record Tokens(List<String> tokens) {}

    private TokenRoutes() {}

    public static void addTo(Router router, TokenIssuer issuer) {
        router.post("/api/tokens", request -> issue(issuer, request.as(Order.class)));
    }

    public static Tokens issue(TokenIssuer issuer, Order order) {
        if (order.names().size() > MAX_NAMES) {
            throw ApiException.badRequest("one request takes at most " + MAX_NAMES + " names");
        }
        Set<Scope> scopes = EnumSet.noneOf(Scope.class);
        for (String name : Objects.requireNonNullElse(order.scopes(), List.of(Scope.EDIT.wireName()))) {
            scopes.add(Scope.named(name)
                    .orElseThrow(() -> ApiException.badRequest(
                            "there is no scope '" + name + "': the scopes are edit, fly and teleport")));
        }
        Duration ttl = Duration.ofSeconds(Objects.requireNonNullElse(order.ttlSeconds(), DEFAULT_TTL_SECONDS));
        try {
            return new Tokens(order.names().stream()
                    .map(name -> issuer.issue(name, scopes, ttl))
                    .toList());
        } catch (IllegalArgumentException e) {
            throw ApiException.badRequest(String.valueOf(e.getMessage()));
        }
    }
}
