package dev.loam.server.fuzz;

import static dev.loam.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.TextFormat;
import dev.loam.client.ClientListener;
import dev.loam.client.ClientOptions;
import dev.loam.client.Disconnection;
import dev.loam.client.WorldClient;
import dev.loam.protocol.Frames;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.Transport;
import dev.loam.protocol.v1.Chunk;
import dev.loam.protocol.v1.Crowd;
import dev.loam.protocol.v1.PlayerEntered;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.protocol.v1.Voxels;
import dev.loam.server.Wire;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The client library, whole and light, which gets each input from a server that it has connected to. */
final class ClientTarget implements Target {
    private static final String WELCOME = """
            welcome { protocol_version: 1 view_distance { load_radius: 1 unload_radius: 2 }
              world { blocks: ["air", "stone", "dirt", "sand"] min_y: -32 max_y: 31 border: 1000 } }""";

    private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final EventLoopGroup loops = Transport.newLoops("client", 1);

    ClientTarget() throws IOException {}

    @Override
    public List<byte[]> goodSeeds() throws IOException {
        byte[] delta = frame("delta { chunk {} from_revision: 1 changes: [65537, 2] }");
        Crowd.Builder crowd = Crowd.newBuilder()
                .addEntered(PlayerEntered.newBuilder().setName("ada"))
                .setStates(ByteString.copyFrom(new byte[16]));
        return List.of(
                welcomed(chunk(VoxelTarget.sample()), delta, frame("mark { id: 1 }")),
                welcomed(
                        frame("uniform_chunks { chunks { page { x: -1 } slots: 255 } block: 1 }"),
                        frame("unavailable { page { y: 1 } slots: 3 }"),
                        frame("unload { page { x: -1 } slots: 15 }"),
                        frame("view_complete { center {} load_radius: 1 }"),
                        frame("view_distance { load_radius: 2 }")),
                welcomed(
                        Frames.of(ServerMessage.newBuilder().setCrowd(crowd).build()),
                        frame("crowd { left: 0 }"),
                        frame("correction { number: 1 pose { block { z: 5 } fraction_x: 0.5 } }")),
                frame("disconnect { reason: BANNED detail: 'no' }"));
    }

    @Override
    public List<byte[]> badSeeds() throws IOException {
        return List.of(
                welcomed(chunk(VoxelTarget.wrap(VoxelTarget.bomb()))),
                welcomed(frame("correction { pose { fraction_y: nan } }")),
                welcomed(frame("edit_result { id: 9 }")),
                welcomed(new byte[] {-1, -1, -1, -1, 7}),
                frame("pong { id: 1 }"));
    }

    @Override
    public boolean feed(byte[] input) throws IOException {
        boolean light = play(input, false);
        return play(input, true) && light;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        var unused = loops.shutdownGracefully();
    }

    private boolean play(byte[] input, boolean whole) throws IOException {
        CompletableFuture<Disconnection> ended = new CompletableFuture<>();
        ClientOptions options = WorldClient.to(listener.getInetAddress().getHostAddress(), listener.getLocalPort())
                .loops(loops)
                .keepVoxels(whole)
                .trackPlayers(whole)
                .listener(new ClientListener() {
                    @Override
                    public void onWelcome(WorldClient client) {
                        var unused = client.wholeView();
                    }

                    @Override
                    public void onDisconnect(Disconnection why) {
                        ended.complete(why);
                    }
                });
        CompletableFuture<WorldClient> login = options.connect();
        try (Socket socket = listener.accept()) {
            socket.setSoLinger(true, 0);
            socket.getOutputStream().write(input);
            socket.shutdownOutput();
            await(ended);
        } catch (SocketException leftEarly) {
            // The client has refused the first of it.
        }
        Disconnection why = await(ended);
        assertThat(why.cause()).as("%s", why).isNotEqualTo(Disconnection.Cause.CLIENT_FAULT);
        try {
            if (whole && !login.isCompletedExceptionally()) {
                await(login).world().heldChunks().forEach(await(login).world()::voxels);
            }
            return why.cause() != Disconnection.Cause.BAD_SERVER;
        } catch (ProtocolException refused) {
            return false;
        }
    }

    private static byte[] welcomed(byte[]... frames) throws IOException {
        return Wire.concat(frame(WELCOME), Wire.concat(frames));
    }

    private static byte[] chunk(Voxels voxels) {
        return Frames.of(ServerMessage.newBuilder()
                .setChunk(Chunk.newBuilder().setVoxels(voxels).addChanges(3))
                .build());
    }

    private static byte[] frame(String text) throws IOException {
        return Frames.of(TextFormat.parse(text, ServerMessage.class));
    }
}
