package dev.loam.server.net;

import dev.loam.protocol.admin.Hosts;
import io.netty.util.NetUtil;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Says which web pages may open the socket. Any page can make its visitor's browser try. Thread-safe. */
final class Origins {
    private final Predicate<String> listed;
    private final boolean tls;

    Origins(Predicate<String> listed, boolean tls) {
        this.listed = listed;
        this.tls = tls;
    }

    /** A program that is no browser sends no origin, and could send any. */
    boolean admits(@Nullable String origin, String host) {
        if (origin == null) {
            return true;
        }
        boolean same = origin.equalsIgnoreCase((tls ? "https://" : "http://") + host);
        return (same && isSurelyThisServer(host)) || listed.test(origin.toLowerCase(Locale.ROOT));
    }

    /** Whether a page that was fetched from this host, directly or through a proxy, will be admitted. */
    boolean admitsPageAt(String host) {
        return admits("http://" + host, host) || admits("https://" + host, host);
    }

    /**
     * Whoever owns a name can point it here after their page has loaded, which then looks like the same origin. An
     * address cannot be turned so, and with TLS the browser has checked that the name is this server's.
     */
    private boolean isSurelyThisServer(String host) {
        String name = host.replaceFirst(":\\d+$", "");
        return tls || Hosts.isLoopback(name) || NetUtil.isValidIpV4Address(name) || NetUtil.isValidIpV6Address(name);
    }
}
