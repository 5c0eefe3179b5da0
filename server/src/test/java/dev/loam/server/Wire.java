package dev.loam.server;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Frames;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.v1.BlockChange;
import dev.loam.protocol.v1.ClientMessage;
import dev.loam.protocol.v1.Credit;
import dev.loam.protocol.v1.Edit;
import dev.loam.protocol.v1.Login;
import dev.loam.protocol.v1.Move;
import dev.loam.protocol.v1.Ping;
import dev.loam.protocol.v1.Pose;
import dev.loam.protocol.v1.ServerMessage;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.function.Predicate;

/** A bare socket to a test's server, for what the client library would never send. It answers nothing by itself. */
public final class Wire implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 30_000;

    private final Socket socket;
    private final InputStream in;

    public Wire(TestServer server) throws IOException {
        this(server, new Socket());
    }

    /** The socket is not connected yet. */
    public Wire(TestServer server, Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(TIMEOUT_MILLIS);
        socket.setSoLinger(true, 0);
        int port = server.server().info().gamePort();
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        in = new BufferedInputStream(socket.getInputStream());
    }

    public static Login.Builder loginWith(String token) {
        return Login.newBuilder().setProtocolVersion(Protocol.VERSION).setToken(token);
    }

    public static byte[] frame(ClientMessage.Builder message) {
        return Frames.of(message.build());
    }

    public static byte[] login(Login.Builder login) {
        return frame(ClientMessage.newBuilder().setLogin(login));
    }

    public static byte[] ping() {
        return frame(ClientMessage.newBuilder().setPing(Ping.newBuilder().setId(-1)));
    }

    public static byte[] move(Pose.Builder pose) {
        return frame(ClientMessage.newBuilder().setMove(Move.newBuilder().setPose(pose)));
    }

    public static byte[] credit(long mark) {
        return frame(ClientMessage.newBuilder().setCredit(Credit.newBuilder().setMark(mark)));
    }

    /** The same change, so many times over. */
    public static byte[] edit(BlockPos at, int block, int times) {
        BlockChange change =
                BlockChange.newBuilder().setAt(at.toWire()).setBlock(block).build();
        return frame(ClientMessage.newBuilder()
                .setEdit(Edit.newBuilder().addAllChanges(Collections.nCopies(times, change))));
    }

    public static byte[] concat(byte[]... parts) {
        ByteBuffer all = ByteBuffer.allocate(
                Arrays.stream(parts).mapToInt(part -> part.length).sum());
        Arrays.stream(parts).forEach(all::put);
        return all.array();
    }

    public static byte[] repeat(byte[] part, int times) {
        return concat(Collections.nCopies(times, part).toArray(byte[][]::new));
    }

    /** Returns false if the server has closed the connection. */
    public boolean send(byte[] bytes) throws IOException {
        try {
            socket.getOutputStream().write(bytes);
            return true;
        } catch (SocketException closed) {
            return false;
        }
    }

    public void finishSending() throws IOException {
        socket.shutdownOutput();
    }

    /** Skips messages until the wanted one. */
    public ServerMessage until(Predicate<ServerMessage> wanted) throws IOException {
        while (true) {
            ServerMessage message = ServerMessage.parseDelimitedFrom(in);
            if (message == null) {
                throw new EOFException("the server closed the connection");
            }
            if (wanted.test(message)) {
                return message;
            }
            if (message.hasDisconnect()) {
                throw new EOFException(message.toString());
            }
        }
    }

    /** Waits for the server to close the connection, and returns how many bytes came before that. */
    public int awaitClose() throws IOException {
        try {
            return in.readAllBytes().length;
        } catch (SocketException reset) {
            return 0;
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
