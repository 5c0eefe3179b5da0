package dev.loam.server.ops;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The codes in links that log in. A browser keeps links in its history, so a link holds no token: the page trades its
 * code for one, once and soon. In a cluster a code ends with its maker's id, so that any server can pass it on. Thread-safe.
 */
public final class Links {
    static final Duration LIFETIME = Duration.ofMinutes(10);
    static final int MAX_UNUSED = 64;
    private static final Logger LOG = LoggerFactory.getLogger(Links.class);
    private static final Duration MAKER_TIMEOUT = Duration.ofSeconds(5);
    private static final int RANDOM_LENGTH = new UUID(0, 0).toString().length();

    /** What a link holds after {@code #code=}. */
    public record Link(String code) {}

    public record Login(String token) {}

    /** The token is the one in force when the link was made, so that rotating it also ends the link. */
    private record Grant(String token, long madeAtNanos) {}

    private final Peers peers;
    private final Map<String, Grant> oldestFirst = new LinkedHashMap<>();

    public Links(Peers peers) {
        this.peers = peers;
    }

    public synchronized Link make(String token, long nowNanos) {
        if (oldestFirst.size() == MAX_UNUSED) {
            oldestFirst.remove(oldestFirst.keySet().iterator().next());
        }
        String code = UUID.randomUUID() + peers.id();
        oldestFirst.put(code, new Grant(token, nowNanos));
        return new Link(code);
    }

    /** A route's handler. */
    public Login logIn(Request request) {
        String code = request.as(Link.class).code();
        Peers.Peer maker = peers.withId(code.substring(Math.min(code.length(), RANDOM_LENGTH)));
        if (maker != null) {
            throw new Relay.Misdirected((call, usualTimeout) -> ask(maker, call));
        }
        return new Login(redeem(code, System.nanoTime()));
    }

    /** Anybody may send a code, so they are neither kept waiting nor told of the database. */
    private static byte[] ask(Peers.Peer maker, byte[] call) {
        try {
            byte[] answer = maker.call(call, MAKER_TIMEOUT);
            if (answer != null) {
                return answer;
            }
        } catch (IOException e) {
            LOG.debug("Cannot pass a link's code on: {}", e.getMessage());
        }
        throw ApiException.unavailable("The server that made this link did not answer.");
    }

    synchronized String redeem(String code, long nowNanos) {
        Grant grant = oldestFirst.remove(code);
        if (grant == null || nowNanos - grant.madeAtNanos > LIFETIME.toNanos()) {
            throw ApiException.badRequest("That link has been used, or has expired.");
        }
        return grant.token;
    }
}
