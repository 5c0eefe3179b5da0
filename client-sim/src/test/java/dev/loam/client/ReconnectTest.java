package dev.loam.client;

import static dev.loam.client.Peer.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.Endpoint;
import dev.loam.protocol.v1.Login;
import dev.loam.protocol.v1.Redirect;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.protocol.v1.Servers;
import dev.loam.protocol.v1.Welcome;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A client among servers that are worked by hand. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReconnectTest {
    private static final Position START = Position.standingIn(new BlockPos(0, 0, 0));

    private final ServerSocket a = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
    private final ServerSocket b = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
    private final BlockingQueue<String> events = new LinkedBlockingQueue<>();
    private final List<AutoCloseable> open = new ArrayList<>(List.of(a, b));
    private final ClientOptions options = WorldClient.to("127.0.0.1", a.getLocalPort())
            .token("own")
            .world("first")
            .listener(new ClientListener() {
                @Override
                public void onInterrupted(Disconnection why) {
                    events.add(why.label());
                }

                @Override
                public void onWorldChanged(Welcome welcome) {
                    events.add("in " + welcome.getWorld().getName());
                }
            });

    private Peer server;
    private WorldClient client;

    ReconnectTest() throws IOException {}

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable each : open) {
            each.close();
        }
    }

    @Test
    void aRedirectAtTheDoorRepeatsTheLoginElsewhereThoughTheOptionsHaveBeenUsedAgain() throws Exception {
        CompletableFuture<WorldClient> connecting = options.connect();
        options.token("another player's");
        Login login = accept(a);
        server.send(
                message().setRedirect(Redirect.newBuilder().setTo(endpoint(b)).setWorld("first")));

        assertThat(accept(b)).isEqualTo(login);
        welcome("first");
        open.add(connecting.join());
        assertThat(login.getToken()).isEqualTo("own");
        assertThat(events).isEmpty();
    }

    @Test
    void aRedirectInPlayUsesItsTokenAndCarriesOverTheViewDistanceAndTheWaitForAView() throws Exception {
        play(options);
        client.setViewDistance(64);
        CompletableFuture<Void> whole = client.wholeView();
        CompletableFuture<EditResult> cutOff = client.setBlock(START.block(), 1);
        server.receive();
        server.receive();
        server.send(message()
                .setRedirect(Redirect.newBuilder()
                        .setTo(endpoint(b))
                        .setWorld("second")
                        .setToken("pass")));

        Login login = accept(b);
        assertThat(login.getToken()).isEqualTo("pass");
        assertThat(login.getWorld()).as("it has no teleport scope").isEmpty();
        assertThat(login.getViewDistance()).isEqualTo(64);
        assertThatThrownBy(cutOff::join).hasCauseInstanceOf(DisconnectedException.class);
        assertThat(client.setBlock(START.block(), 1).join().getStatus())
                .isEqualTo(EditResult.Status.STORAGE_UNAVAILABLE);
        welcome("second");
        server.send(Peer.chunk(START.block().chunk(), 0, VoxelCodec.uniform(0)));
        server.send(Peer.viewComplete(START.block().chunk(), 0));
        whole.join();
        assertThat(events).containsExactly("redirected", "in second");
    }

    @Test
    void aBrokenConnectionIsTriedAtEachServerInTurnWithAFreshTokenAndThePlayersPlace() throws Exception {
        AtomicInteger tokens = new AtomicInteger();
        play(options.tokens(() -> "token " + tokens.incrementAndGet()), "teleport");
        Position there = Position.standingIn(new BlockPos(7, 8, 9));
        client.move(there);
        server.close();

        assertThat(accept(b).getToken()).isEqualTo("token 2");
        server.send(goodbye(Disconnect.Reason.OVERLOADED));
        Login login = accept(a);
        assertThat(login.getWorld()).isEqualTo("first");
        assertThat(Position.from(login.getStart())).isEqualTo(there);
        welcome("first");
        assertThat(List.of(events.take(), events.take())).containsExactly("network", "in first");
    }

    @Test
    void aKickIsFinalAndSoIsAnyLossOnceNoOtherServerIsKnown() throws Exception {
        play(options);
        server.send(goodbye(Disconnect.Reason.KICKED));
        assertThat(client.disconnected().join().reason()).isEqualTo(Disconnect.Reason.KICKED);

        play(options);
        server.send(message().setServers(Servers.getDefaultInstance()));
        server.send(goodbye(Disconnect.Reason.SERVER_STOPPING));
        assertThat(client.disconnected().join().reason()).isEqualTo(Disconnect.Reason.SERVER_STOPPING);
        assertThat(events).isEmpty();
    }

    @Test
    void itGivesUpWhenItsTimeIsOverOrItIsClosed() throws Exception {
        play(options.reconnectFor(Duration.ofMillis(200)));
        server.close();
        assertThat(client.disconnected().join().detail()).contains("no server took the player back");
        events.clear();

        play(options.reconnectFor(Duration.ofHours(1)));
        server.close();
        events.take();
        client.close();
        assertThat(client.disconnected().join().cause()).isEqualTo(Disconnection.Cause.CLOSED);
    }

    private void play(ClientOptions login, String... scopes) throws IOException {
        CompletableFuture<WorldClient> connecting = login.connect();
        accept(a);
        server.send(message().setServers(Servers.newBuilder().addOthers(endpoint(b))));
        welcome("first", scopes);
        client = connecting.join();
        open.add(client);
    }

    private Login accept(ServerSocket listener) throws IOException {
        server = new Peer(listener.accept());
        open.add(server);
        return server.receive().getLogin();
    }

    private void welcome(String world, String... scopes) {
        ServerMessage.Builder message = Peer.welcome(1, START, 0);
        message.getWelcomeBuilder()
                .addAllScopes(List.of(scopes))
                .getWorldBuilder()
                .setName(world);
        server.send(message);
    }

    private static ServerMessage.Builder goodbye(Disconnect.Reason reason) {
        return message().setDisconnect(Disconnect.newBuilder().setReason(reason));
    }

    private static Endpoint endpoint(ServerSocket listener) {
        return Endpoint.newBuilder()
                .setHost("127.0.0.1")
                .setPort(listener.getLocalPort())
                .build();
    }
}
