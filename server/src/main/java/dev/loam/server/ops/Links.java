package dev.loam.server.ops;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;

/**
 * The codes in links that log in. A browser keeps links in its history, so a link holds no token: the page trades its
 * code for one, once and soon. Thread-safe.
 */
public final class Links {
    static final Duration LIFETIME = Duration.ofMinutes(10);
    static final int MAX_UNUSED = 64;

    /** The token is the one in force when the link was made, so that rotating it also ends the link. */
    private record Grant(String token, long madeAtNanos) {}

    private final Map<String, Grant> oldestFirst = new LinkedHashMap<>();

    public synchronized String make(String token, long nowNanos) {
        if (oldestFirst.size() == MAX_UNUSED) {
            oldestFirst.remove(oldestFirst.keySet().iterator().next());
        }
        String code = UUID.randomUUID().toString();
        oldestFirst.put(code, new Grant(token, nowNanos));
        return code;
    }

    public synchronized String redeem(String code, long nowNanos) {
        Grant grant = oldestFirst.remove(code);
        if (grant == null || nowNanos - grant.madeAtNanos > LIFETIME.toNanos()) {
            throw ApiException.badRequest("That link has been used, or has expired.");
        }
        return grant.token;
    }
}
