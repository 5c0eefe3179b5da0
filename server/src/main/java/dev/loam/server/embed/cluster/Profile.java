package dev.loam.server.embed.cluster;

import dev.loam.protocol.admin.Hosts;
import dev.loam.protocol.v1.Endpoint;
import io.netty.util.NetUtil;
import java.util.Map;
import java.util.Set;

/**
 * What a server says of itself, as JSON in its row.
 *
 * @param serves the worlds that it is able to run
 * @param failed those that did not start when it last tried, and that it is given only as a last resort
 * @param running the players in each world that it runs now
 */
record Profile(
        String name,
        Address address,
        Stance stance,
        Set<String> serves,
        Set<String> failed,
        Map<String, Integer> running) {
    /** In order of willingness to take a world. */
    enum Stance {
        OPEN,
        /** It takes a world only if no open server can. */
        DRAINING,
        LEAVING,
        /** An offline command, which has no address. */
        COMMAND
    }

    record Address(String host, int port, String websocketUrl) {
        static Address of(Endpoint endpoint) {
            return new Address(endpoint.getHost(), endpoint.getPort(), endpoint.getWebsocketUrl());
        }

        /** As a browser writes that of a page from the same port. */
        String origin() {
            return Hosts.origin(websocketUrl.replaceFirst("^ws(s?://[^/]+).*", "http$1"));
        }

        String text() {
            return NetUtil.toSocketAddressString(host, port);
        }

        Endpoint toWire() {
            return Endpoint.newBuilder()
                    .setHost(host)
                    .setPort(port)
                    .setWebsocketUrl(websocketUrl)
                    .build();
        }
    }

    static Profile ofCommand() {
        return new Profile("a loam command", new Address("", 0, ""), Stance.COMMAND, Set.of(), Set.of(), Map.of());
    }
}
