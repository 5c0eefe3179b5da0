package dev.loam.client;

import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.Endpoint;
import dev.loam.protocol.v1.Login;
import dev.loam.protocol.v1.Redirect;
import dev.loam.protocol.v1.Servers;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether, when and where a client logs in next, and with what. Owned by the client's event loop. */
final class Itinerary {
    private static final int MAX_SERVERS = 64;
    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long MAX_PAUSE_MILLIS = 1000;

    /** A little less than a redirect's token lasts. */
    private static final long PASS_NANOS = TimeUnit.SECONDS.toNanos(55);

    private record Address(String host, int port) {}

    private final ClientOptions options;
    private final Address home;
    private final Runnable onCluster;
    private Address current;
    private @Nullable Address informant;
    private List<Address> others = List.of();
    private @Nullable Redirect redirect;
    private boolean redirectIsNew;
    private long redirectedAtNanos;
    private int attempts;

    /** The options must be its own. {@code onCluster} hears each time that it learns of other servers. */
    Itinerary(ClientOptions options, Runnable onCluster) {
        this.options = options;
        this.onCluster = onCluster;
        home = new Address(options.host, options.port);
        current = home;
    }

    /** What is changed in it applies to the logins to come. */
    Login.Builder login() {
        return options.login;
    }

    void learn(Servers servers) {
        informant = current;
        others = servers.getOthersList().stream()
                .limit(MAX_SERVERS)
                .map(this::addressOf)
                .toList();
        if (isInCluster()) {
            onCluster.run();
        }
    }

    void redirect(Redirect next) {
        current = addressOf(next.getTo());
        redirectIsNew = true;
        if (redirect != null && next.getToken().isEmpty()) {
            redirect = next.toBuilder().setToken(redirect.getToken()).build();
        } else {
            redirect = next;
            redirectedAtNanos = System.nanoTime();
        }
    }

    void arrived() {
        redirect = null;
        attempts = 0;
    }

    boolean isInCluster() {
        return !others.isEmpty();
    }

    /** Whether logging in again may mend this. */
    boolean isPassing(Disconnection why) {
        return switch (why.cause()) {
            case REDIRECTED -> true;
            case NETWORK -> isInCluster();
            case SERVER ->
                isInCluster()
                        && (why.reason() == Disconnect.Reason.SERVER_STOPPING
                                || why.reason() == Disconnect.Reason.OVERLOADED);
            default -> false;
        };
    }

    /** None at first, and then doubling. The jitter keeps a dead server's players from all knocking at once. */
    long nextPauseMillis() {
        int before = attempts++;
        long longest = Math.min(MAX_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(Math.max(0, before - 1), 10));
        return before == 0 ? 0 : ThreadLocalRandom.current().nextLong(longest / 2, longest + 1);
    }

    ClientOptions first() {
        return options.at(home.host, home.port).withFreshToken();
    }

    /** The next login, for a player who was last in this session, or who has had none. */
    ClientOptions next(@Nullable Session last) {
        if (!redirectIsNew) {
            List<Address> known = Stream.concat(
                            others.stream(), Stream.of(informant, home).filter(Objects::nonNull))
                    .distinct()
                    .toList();
            current = known.get((known.indexOf(current) + 1) % known.size());
        }
        redirectIsNew = false;
        ClientOptions next = options.at(current.host, current.port).withFreshToken();
        if (redirect != null && !redirect.getToken().isEmpty() && System.nanoTime() - redirectedAtNanos < PASS_NANOS) {
            next.login.setToken(redirect.getToken());
        }
        if (last != null) {
            resume(next.login, last);
        }
        return next;
    }

    /** The player's record says where they are, but after a crash it may be seconds old. One who may, says it too. */
    private void resume(Login.Builder login, Session last) {
        login.clearWorld().clearStart();
        if (last.welcome.getScopesList().contains(Scope.TELEPORT.wireName())) {
            String world = last.welcome.getWorld().getName();
            login.setWorld(redirect == null ? world : redirect.getWorld());
            if (login.getWorld().equals(world)) {
                login.setStart(last.position().toWire());
            }
        }
    }

    private Address addressOf(Endpoint endpoint) {
        Address address = options.webSocket
                ? parse(endpoint.getWebsocketUrl())
                : new Address(endpoint.getHost(), endpoint.getPort());
        if (address.host.isEmpty() || address.port < 1 || address.port > 0xFFFF) {
            throw new ProtocolException("another server's address is not valid");
        }
        return address;
    }

    private static Address parse(String webSocketUrl) {
        Matcher url = Pattern.compile("ws(s?)://(?:\\[([^]]+)]|([^:/]+))(?::(\\d{1,5}))?/.*")
                .matcher(webSocketUrl);
        if (!url.matches()) {
            return new Address("", 0);
        }
        int port = url.group(4) != null
                ? Integer.parseInt(url.group(4))
                : url.group(1).isEmpty() ? 80 : 443;
        return new Address(Objects.requireNonNullElse(url.group(2), url.group(3)), port);
    }
}
