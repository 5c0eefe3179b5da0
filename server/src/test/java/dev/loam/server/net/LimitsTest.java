package dev.loam.server.net;

import static dev.loam.protocol.v1.Disconnect.Reason.OVERLOADED;
import static dev.loam.protocol.v1.Disconnect.Reason.RATE_LIMITED;
import static dev.loam.protocol.v1.Disconnect.Reason.SERVER_FULL;
import static dev.loam.protocol.v1.Disconnect.Reason.TIMED_OUT;
import static dev.loam.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.Transport;
import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.Wire;
import dev.loam.server.world.RefusedException;
import dev.loam.server.world.Ticket;
import io.netty.channel.EventLoopGroup;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each limit stops the one who passes it, and nobody else. */
class LimitsTest {
    private static final BlockPos NEAR = new BlockPos(2, 2, 2);

    @TempDir
    Path data;

    @Test
    void hundredsOfHonestPlayersBehindOneAddressMeetNoLimit() throws Exception {
        EventLoopGroup loops = Transport.newLoops("players", 1);
        try (Scene scene = new Scene(data)) {
            List<CompletableFuture<WorldClient>> logins =
                    IntStream.range(0, 200)
                            .mapToObj(i ->
                                    scene.server.player("p" + i).loops(loops).light())
                            .toList()
                            .stream()
                            .map(options -> options.connect())
                            .toList();
            List<CompletableFuture<EditResult>> edits =
                    logins.stream().map(login -> await(login).setBlock(NEAR, 1)).toList();
            edits.forEach(edit -> assertThat(await(edit).getStatus()).isEqualTo(EditResult.Status.COMMITTED));
            assertThat(scene.log.take()).isEmpty();
        } finally {
            var unused = loops.shutdownGracefully();
        }
    }

    @Test
    void aLoginThatIsNeverFinishedTimesOut() throws Exception {
        try (Scene scene = new Scene(data, "network.login_timeout=2s")) {
            Wire stranger = scene.stranger();
            stranger.send(Arrays.copyOf(Wire.login(scene.loginOf("slow")), 20));
            scene.assertDropped(stranger, TIMED_OUT, "no login");
        }
    }

    @Test
    void idleStrangersGiveWayToAPlayerAndCannotFloodTheLog() throws Exception {
        int strangers = 400;
        try (Scene scene = new Scene(data, "network.max_pending_logins=16", "network.login_timeout=1m")) {
            Wire oldest = scene.stranger();
            for (int i = 1; i < strangers; i++) {
                scene.stranger();
            }
            assertThat(oldest.until(ServerMessage::hasDisconnect)
                            .getDisconnect()
                            .getReason())
                    .isEqualTo(OVERLOADED);
            Scene.until(() -> scene.drops("overloaded") >= strangers - 16);
            Scene.until(() -> scene.gauge("loam.connections") <= 16 + 1);
            scene.server.join("prompt");
            assertThat(scene.log.take()).hasSizeBetween(50, strangers / 2);
        }
    }

    @Test
    void aFullServerRefusesANewNameButLetsOneReplaceItself() throws Exception {
        try (Scene scene = new Scene(data, "players.max=2")) {
            scene.player("second");
            Wire third = scene.stranger();
            third.send(Wire.login(scene.loginOf("third")));
            scene.assertDropped(third, SERVER_FULL, "2 players");
            scene.player("second");
        }
    }

    @Test
    void aBurstOfFiveSecondsIsAllowedAndAFloodIsNot() throws Exception {
        try (Scene scene = new Scene(data, "network.messages_per_second=100")) {
            Wire player = scene.player("chatty");
            player.send(Wire.repeat(Wire.ping(), 490));
            for (int i = 0; i < 490; i++) {
                player.until(ServerMessage::hasPong);
            }
            player.send(Wire.repeat(Wire.ping(), 5000));
            scene.assertDropped(player, RATE_LIMITED, "100 messages a second");

            Wire wordy = scene.player("wordy");
            wordy.send(Wire.repeat(Wire.edit(NEAR, 1, 20_000), 10));
            scene.assertDropped(wordy, RATE_LIMITED, "100 messages a second");
        }
    }

    @Test
    void aFloodOfLargeEditsIsRefusedWhileOthersMoveOn() throws Exception {
        int edits = 200;
        try (Scene scene = new Scene(data, "network.messages_per_second=100000")) {
            Wire player = scene.player("flood");
            CompletableFuture<Void> release = holdUpTheWorld(scene);
            try {
                player.send(Wire.repeat(Wire.edit(NEAR, 1, Protocol.MAX_CHANGES_PER_EDIT), edits));
                player.send(Wire.ping());
                player.until(ServerMessage::hasPong);
                scene.bystander.move(scene.bystander.position().plus(1, 0, 0));
                await(scene.bystander.ping());
            } finally {
                release.complete(null);
            }
            player.until(message -> message.getEditResult().getStatus() == EditResult.Status.RATE_LIMITED);
        }
    }

    @Test
    void ticketsPastTheirLimitsAreRefused() throws Exception {
        try (Scene scene = new Scene(data, "tickets.max=2", "tickets.max_columns=30", "spawn.keep_loaded=false")) {
            assertThatThrownBy(() -> addTicket(scene, "wide", 9)).hasCauseInstanceOf(RefusedException.class);
            addTicket(scene, "first", 0);
            addTicket(scene, "second", 0);
            assertThatThrownBy(() -> addTicket(scene, "third", 0)).hasCauseInstanceOf(RefusedException.class);
        }
    }

    @Test
    void unfinishedMessagesShareABoundedRoom() throws Exception {
        byte[] longest = Wire.edit(NEAR, 1, 20_000);
        byte[] unfinished = Arrays.copyOf(longest, longest.length - 1);
        long roomBytes = (128 << 20) / 16;
        try (Scene scene = new Scene(data, "memory.limit=128MiB")) {
            int fitting = (int) (roomBytes / (unfinished.length - (16 << 10)));
            for (int i = 0; i < fitting + 10; i++) {
                scene.player("p" + i).send(unfinished);
            }
            Scene.until(() -> scene.drops("overloaded") >= 10);
            assertThat(scene.log.take()).allMatch(line -> line.contains("no room for another long message"));
        }
    }

    @Test
    void aClientThatStopsReadingCostsAWindowAndIsDroppedWhileAQuietOneStays() throws Exception {
        try (Scene scene =
                new Scene(data, "network.idle_timeout=2s", "world.generator=hills", "loading.distance=256")) {
            scene.player("stalled");
            List<Double> inFlight = new ArrayList<>();
            Scene.until(() -> inFlight.add(scene.gauge("loam.in.flight.bytes")) && scene.drops("timed_out") == 1);

            assertThat(scene.assertOneLine(TIMED_OUT)).contains("stalled");
            assertThat(inFlight.get(inFlight.size() / 2)).isBetween(16_000.0, 128_000.0);
            assertThat(scene.bystander.bytesReceived()).isGreaterThan(256_000);
            Scene.until(() -> scene.gauge("loam.connections") == 1);
        }
    }

    @Test
    void aClientThatAsksAndNeverReadsIsDroppedBeforeItsAnswersPileUp() throws Exception {
        try (Scene scene = new Scene(data, "network.messages_per_second=1000000", "network.idle_timeout=1h")) {
            Wire deaf = scene.player("deaf");
            byte[] pings = Wire.repeat(Wire.ping(), 10_000);
            // The kernel takes some megabytes first.
            for (int i = 0; i < 400 && scene.drops("timed_out") == 0; i++) {
                deaf.send(pings);
            }
            assertThat(scene.assertOneLine(TIMED_OUT)).contains("does not read the answers");
        }
    }

    /** An admin's answer completes on the world's thread, so what follows it there can make that thread wait. */
    private static CompletableFuture<Void> holdUpTheWorld(Scene scene) {
        CompletableFuture<Void> release = new CompletableFuture<>();
        CompletableFuture<Void> held = new CompletableFuture<>();
        Scene.until(() -> {
            var unused = scene.server.admin().players().thenRun(() -> {
                if (Thread.currentThread().getName().startsWith("loam-world")) {
                    held.complete(null);
                    release.join();
                }
            });
            return held.isDone();
        });
        return release;
    }

    private static void addTicket(Scene scene, String owner, int radius) {
        await(scene.server.admin().addTicket(new Ticket(new ColumnPos(0, 0), owner, "", radius, true, null)));
    }
}
