package dev.loam.server.fuzz;

import static dev.loam.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.ClientMessage;
import dev.loam.protocol.v1.Login;
import dev.loam.protocol.v1.Pose;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.protocol.v1.SetViewDistance;
import dev.loam.protocol.v1.Teleport;
import dev.loam.server.LogLines;
import dev.loam.server.TestServer;
import dev.loam.server.Wire;
import dev.loam.server.embed.StartException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A real server, which gets each input from a stranger and from a player. What parses reaches the world, which must go
 * on running, and nothing may be logged but that a connection was dropped.
 */
final class ServerTarget implements Target {
    private static final Pose EDGE = Position.standingIn(
                    new BlockPos(BlockPos.LIMIT - 1024, 511, 1024 - BlockPos.LIMIT))
            .toWire();

    private final TestServer server;
    private final LogLines log;
    private final Login.Builder login;

    ServerTarget(Path data) throws StartException {
        server = new TestServer(data, "world.generator=flat", "loading.distance=32");
        log = new LogLines();
        login = Wire.loginWith(server.token("fuzz", EnumSet.allOf(Scope.class)));
    }

    @Override
    public List<byte[]> goodSeeds() {
        byte[] jump = Wire.frame(
                ClientMessage.newBuilder().setTeleport(Teleport.newBuilder().setPose(EDGE)));
        byte[] resize = Wire.frame(ClientMessage.newBuilder()
                .setSetViewDistance(SetViewDistance.newBuilder().setDistance(-1)));
        return List.of(
                Wire.ping(),
                Wire.concat(Wire.move(Pose.newBuilder().setFractionX(0.5f).setYaw(1)), resize),
                Wire.edit(new BlockPos(-1, 2, 3), 1, 2),
                Wire.concat(jump, Wire.edit(Position.from(EDGE).block(), 2, 1), Wire.move(EDGE.toBuilder())));
    }

    @Override
    public List<byte[]> badSeeds() {
        return List.of(
                Wire.login(login.clone().setWorld("main").setViewDistance(1).setStart(EDGE)),
                Wire.move(EDGE.toBuilder().setPitch(Float.NaN)),
                Wire.credit(1));
    }

    @Override
    public boolean feed(byte[] input) throws IOException {
        try (Wire stranger = new Wire(server)) {
            finish(stranger, input);
        }
        boolean taken;
        try (Wire player = new Wire(server)) {
            player.send(Wire.login(login.clone().setStart(Pose.getDefaultInstance())));
            player.until(ServerMessage::hasWelcome);
            double dropsBefore = protocolErrors();
            finish(player, input);
            taken = protocolErrors() == dropsBefore;
        }
        await(CompletableFuture.anyOf(server.admin().players(), server.server().stopped()));
        assertThat(log.take()).allMatch(line -> line.startsWith("INFO Dropped") && line.length() < 300);
        return taken;
    }

    @Override
    public void close() {
        log.close();
        server.close();
    }

    private static void finish(Wire wire, byte[] input) throws IOException {
        if (wire.send(input)) {
            wire.finishSending();
        }
        wire.awaitClose();
    }

    private double protocolErrors() {
        return server.server()
                .meters()
                .get("loam.disconnects")
                .tag("reason", "protocol_error")
                .counter()
                .count();
    }
}
