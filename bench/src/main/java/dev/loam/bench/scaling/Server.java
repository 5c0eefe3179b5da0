package dev.loam.bench.scaling;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.bench.loam.Metrics;
import dev.loam.bench.rig.Jvm;
import dev.loam.bench.rig.Waits;
import dev.loam.client.ClientOptions;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.Transport;
import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.ServerInfo;
import dev.loam.server.ops.TokenRoutes;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A running {@code loam serve}. */
record Server(Site site, Jvm jvm, ServerInfo info) implements AutoCloseable {
    private static final EventLoopGroup BOTS = Transport.newLoops("bots", 1);

    AdminClient admin() throws IOException {
        return AdminClient.local(site.data());
    }

    Metrics metrics() throws IOException {
        try (InputStream body = URI.create("http://127.0.0.1:" + info.opsPort() + "/metrics")
                .toURL()
                .openStream()) {
            return Metrics.parse(new String(body.readAllBytes(), UTF_8));
        }
    }

    /** With its database's. */
    double cpuSeconds() throws IOException {
        return jvm.usage().cpuSeconds()
                + (site.database() == null ? 0 : site.database().cpuSeconds());
    }

    /** Light clients, each with a whole view. */
    List<WorldClient> join(int count, int viewBlocks, IntFunction<BlockPos> place) throws IOException {
        List<String> names =
                IntStream.range(0, count).mapToObj(number -> "bench" + number).toList();
        List<String> tokens = admin().post(
                        "/api/tokens",
                        new TokenRoutes.Order(names, List.of("edit", "teleport"), null),
                        TokenRoutes.Tokens.class)
                .tokens();
        List<WorldClient> clients = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            ClientOptions login = WorldClient.to(info.gameHost(), info.gamePort())
                    .token(tokens.get(i))
                    .loops(BOTS)
                    .light();
            clients.add(Waits.get(
                    login.viewDistance(viewBlocks)
                            .start(Position.standingIn(place.apply(i)))
                            .connect(),
                    "a login"));
        }
        clients.forEach(client -> Waits.get(client.wholeView(), "a view"));
        return clients;
    }

    @Override
    public void close() {
        jvm.close();
    }
}
