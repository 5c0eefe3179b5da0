package dev.loam.server.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;

/** HTTP over a bare loopback socket, so that a test says exactly what is sent. An answer is its whole text. */
record Http(int port, String token) {
    String get(String path) {
        return call("GET " + path, "");
    }

    String call(String methodAndPath, String body) {
        return finish(begin(methodAndPath, body));
    }

    Socket begin(String methodAndPath, String body) {
        return send(methodAndPath + " HTTP/1.1\r\nHost: loam\r\nConnection: close\r\n"
                + (token.isEmpty() ? "" : "Authorization: Bearer " + token + "\r\n")
                + "Content-Length: " + body.getBytes(UTF_8).length + "\r\n\r\n" + body);
    }

    Socket send(String text) {
        try {
            Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
            socket.setSoTimeout(20_000);
            socket.getOutputStream().write(text.getBytes(UTF_8));
            return socket;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** All that comes until the server closes the connection, from the status code on. */
    static String finish(Socket socket) {
        try (socket) {
            return new String(socket.getInputStream().readAllBytes(), UTF_8).replaceFirst("^HTTP/1.1 ", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
