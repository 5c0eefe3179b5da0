package dev.loam.bench.interfaces;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.bench.interfaces.Timings.Size;
import dev.loam.bench.loam.LoamServer;
import dev.loam.bench.rig.BenchFailure;
import dev.loam.protocol.admin.AdminClient;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Times HTTP calls, each of which must answer 200 with a match of what is expected. */
final class Routes {
    private final Stopwatch watch;
    private final LoamServer server;
    private final String token;

    Routes(Stopwatch watch, LoamServer server) throws IOException {
        this.watch = watch;
        this.server = server;
        token = Files.readString(server.site().data().resolve(AdminClient.TOKEN_FILE))
                .strip();
    }

    /** In the arguments, {@code #} stands for the digit that numbers the call. */
    List<String> time(String route, String arguments, Size size, String expected) {
        return time(route, number -> arguments.replace("#", "" + number), size, expected);
    }

    /** The route is a method and a path, and the arguments are a query or a JSON object. Returns the answers. */
    List<String> time(String route, IntFunction<String> arguments, Size size, String expected) {
        List<String> answers = new ArrayList<>();
        watch.repeat(route, size, number -> {
            String answer = call(route.split(" ", -1), arguments.apply(number));
            Stopwatch.requireMatch(answer, expected);
            answers.add(answer);
        });
        return answers;
    }

    private String call(String[] route, String arguments) throws IOException {
        boolean isBody = arguments.startsWith("{");
        HttpURLConnection http = server.open(route[1] + (isBody || arguments.isEmpty() ? "" : "?" + arguments));
        http.setRequestMethod(route[0]);
        http.setRequestProperty("Authorization", "Bearer " + token);
        if (isBody) {
            http.setDoOutput(true);
            http.setRequestProperty("Content-Type", "application/json");
            http.getOutputStream().write(arguments.getBytes(UTF_8));
        }
        int status = http.getResponseCode();
        try (InputStream body = status < 400 ? http.getInputStream() : http.getErrorStream()) {
            String answer = body == null ? "" : new String(body.readAllBytes(), UTF_8);
            BenchFailure.require(status == HttpURLConnection.HTTP_OK, "status %d: %s", status, answer);
            return answer;
        }
    }
}
