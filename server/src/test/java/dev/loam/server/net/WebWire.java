package dev.loam.server.net;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.TestServer;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Predicate;

/** A bare socket to the WebSocket port, for what no library would send. */
final class WebWire implements AutoCloseable {
    static final int BINARY = 0x82;

    private static final byte[] MASK = {0x11, 0x22, 0x44, (byte) 0x88};

    private final Socket socket;
    private final DataInputStream in;
    private InputStream batch = InputStream.nullInputStream();

    WebWire(TestServer server) throws IOException {
        socket = new Socket(
                InetAddress.getLoopbackAddress(), server.server().info().websocketPort());
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(30_000);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    static WebWire upgraded(TestServer server) throws IOException {
        WebWire wire = new WebWire(server);
        assertThat(wire.upgrade("Host: localhost")).isEqualTo(101);
        return wire;
    }

    /** A masked frame, whose first byte holds its flags and its opcode. */
    static byte[] frame(int first, byte[] payload) {
        ByteBuffer frame = ByteBuffer.allocate(14 + payload.length).put((byte) first);
        if (payload.length < 126) {
            frame.put((byte) (0x80 | payload.length));
        } else if (payload.length < 65_536) {
            frame.put((byte) 0xFE).putShort((short) payload.length);
        } else {
            frame.put((byte) 0xFF).putLong(payload.length);
        }
        frame.put(MASK);
        for (int i = 0; i < payload.length; i++) {
            frame.put((byte) (payload[i] ^ MASK[i % 4]));
        }
        return Arrays.copyOf(frame.array(), frame.position());
    }

    /** Returns the answer's status. The key and its answer are the example in RFC 6455. */
    int upgrade(String headers) throws IOException {
        send(("GET /ws HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                        + "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n" + headers + "\r\n\r\n")
                .getBytes(US_ASCII));
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            head.append((char) in.readUnsignedByte());
        }
        int status = Integer.parseInt(head.substring(9, 12));
        assertThat(head.indexOf("s3pPLMBiTxaQ9kYGzzhZRbK+xOo=") > 0).isEqualTo(status == 101);
        return status;
    }

    void send(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    /** Skips frames until one with this first byte, and returns its payload. */
    byte[] until(int wanted) throws IOException {
        while (true) {
            int first = in.readUnsignedByte();
            int size = in.readUnsignedByte();
            byte[] payload =
                    in.readNBytes(size == 127 ? (int) in.readLong() : size == 126 ? in.readUnsignedShort() : size);
            if (first == wanted) {
                return payload;
            }
        }
    }

    /** Skips messages until the wanted one. It fails on one that does not end within its frame. */
    ServerMessage until(Predicate<ServerMessage> wanted) throws IOException {
        while (true) {
            ServerMessage message = ServerMessage.parseDelimitedFrom(batch);
            if (message == null) {
                batch = new ByteArrayInputStream(until(BINARY));
            } else if (wanted.test(message)) {
                return message;
            }
        }
    }

    /** All that comes until the server closes the connection. */
    String rest() throws IOException {
        return new String(in.readAllBytes(), US_ASCII);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
