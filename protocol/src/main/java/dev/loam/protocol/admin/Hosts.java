package dev.loam.protocol.admin;

import io.netty.util.NetUtil;
import java.net.InetAddress;

/** Tells which hosts a credential may reach in clear. */
public final class Hosts {
    private Hosts() {}

    /** Judges by the text alone: a name that DNS maps to loopback now may map elsewhere when it is dialled. */
    public static boolean isLoopback(String host) {
        if (host.equals("127.0.0.1") || host.equalsIgnoreCase("localhost")) {
            return true; // Spares the usual command the loading of NetUtil, which lists the network's interfaces.
        }
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        return literal != null && literal.isLoopbackAddress();
    }
}
