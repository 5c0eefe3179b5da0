package dev.loam.protocol.admin;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Locale;

/** Hosts and origins, as text. */
public final class Hosts {
    private Hosts() {}

    static String withPort(String host, int port) {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    /** An origin as browsers write it: in lower case, with no closing slash and no default port. */
    public static String origin(String url) {
        return url.toLowerCase(Locale.ROOT)
                .replaceFirst("/$", "")
                .replaceFirst("^(https:.*):443$|^(http:.*):80$", "$1$2");
    }

    /** Whether a credential may go there in clear. Judges by the text alone: a name that DNS maps to loopback now may map elsewhere when it is dialled. */
    public static boolean isLoopback(String host) {
        if (host.equals("127.0.0.1") || host.equalsIgnoreCase("localhost")) {
            return true; // Spares the usual command the loading of NetUtil, which lists the network's interfaces.
        }
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        return literal != null && literal.isLoopbackAddress();
    }
}
