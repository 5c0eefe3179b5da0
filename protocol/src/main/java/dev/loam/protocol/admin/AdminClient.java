package dev.loam.protocol.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParseException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Calls the admin API. Immutable and thread-safe. Paths are whole, such as {@code /api/status}.
 *
 * <p>It stands on {@link HttpURLConnection}, which starts far sooner than the JDK's newer client.
 */
public final class AdminClient {
    public static final String TOKEN_FILE = "admin.token";

    private static final int DEFAULT_PORT = 7452;
    private static final int CONNECT_TIMEOUT_MILLIS = 10_000;
    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(1);
    private static final int MAX_ANSWER_BYTES = 64 << 20;

    /** The body of every answer that has a 4xx or 5xx status. */
    public record Failure(@Nullable String error) {}

    private final URI base;
    private final String token;
    private final @Nullable SSLSocketFactory pinned;
    private final @Nullable ServerInfo local;
    private final Duration timeout;

    private AdminClient(
            URI base, String token, @Nullable SSLSocketFactory pinned, @Nullable ServerInfo local, Duration timeout) {
        this.base = base;
        this.token = token;
        this.pinned = pinned;
        this.local = local;
        this.timeout = timeout;
    }

    /** For the server that runs in {@code dataDir} on this machine. */
    public static AdminClient local(Path dataDir) throws AdminException {
        ServerInfo info = ServerInfo.read(dataDir);
        // Another program may have the port of a dead server by now, and must not be handed the token.
        if (!info.isRunning(dataDir)) {
            throw new AdminException("the server in " + dataDir + " (pid " + info.pid()
                    + ") is no longer running: start it with `loam serve`, or use --server if it is in a container");
        }
        String address = Hosts.withPort(info.opsHost(), info.opsPort());
        if (!info.opsTls() && !Hosts.isLoopback(info.opsHost())) {
            throw new AdminException("the ops port at " + address
                    + " has no TLS: to send the admin token in clear, add --server http://" + address);
        }
        return new AdminClient(
                parse((info.opsTls() ? "https://" : "http://") + address),
                readToken(dataDir.resolve(TOKEN_FILE)),
                pin(info.opsTls() ? info.fingerprint() : null),
                info,
                DEFAULT_TIMEOUT);
    }

    /**
     * For the server at {@code HOST[:PORT]} or at a URL. A bare address means TLS, unless it is loopback and there is
     * no fingerprint. Without a fingerprint, the system's authorities must vouch for the certificate.
     */
    public static AdminClient remote(String address, String token, @Nullable String fingerprint) throws AdminException {
        URI base = parse(address.contains("://") ? address : "https://" + address);
        if (!address.contains("://")) {
            boolean plain = fingerprint == null && Hosts.isLoopback(base.getHost());
            base = parse((plain ? "http://" : "https://") + base.getHost() + ":"
                    + (base.getPort() < 0 ? DEFAULT_PORT : base.getPort()) + base.getRawPath());
        }
        if (fingerprint != null && base.getScheme().equals("http")) {
            throw new AdminException("a fingerprint needs TLS, but the address begins with http://");
        }
        return new AdminClient(base, checked(token, "the admin token"), pin(fingerprint), null, DEFAULT_TIMEOUT);
    }

    /** Makes text safe as one value of a query, or one segment of a path. */
    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** The one word of ASCII that a secret's file holds, however an editor saved it, or null if it holds no such. */
    public static @Nullable String secretIn(String fileText) {
        String word = fileText.replace("\uFEFF", "").strip();
        return !word.isEmpty() && word.chars().allMatch(letter -> letter > ' ' && letter <= '~') ? word : null;
    }

    /** A client that waits this long for an answer, not a minute. Zero means for ever. */
    public AdminClient withTimeout(Duration timeout) {
        return new AdminClient(base, token, pinned, local, timeout);
    }

    /** The server's listeners, with the hosts at which this machine reaches them. */
    public ServerInfo serverInfo() throws AdminException {
        ServerInfo info = get("/api/server", ServerInfo.class);
        return local != null ? info : info.at(base.getHost().replaceAll("[\\[\\]]", ""));
    }

    public <T> T get(String path, Class<T> answer) throws AdminException {
        return call("GET", path, null, answer);
    }

    public <T> T post(String path, Object body, Class<T> answer) throws AdminException {
        return call("POST", path, Json.write(body), answer);
    }

    public <T> T delete(String path, Class<T> answer) throws AdminException {
        return call("DELETE", path, "", answer);
    }

    /** The server's URL. */
    @Override
    public String toString() {
        return base.toString();
    }

    private <T> T call(String method, String path, @Nullable String body, Class<T> answer) throws AdminException {
        try {
            HttpURLConnection http = send(method, path, body);
            int status = http.getResponseCode();
            String text = readBody(status < 400 ? http.getInputStream() : http.getErrorStream());
            if (status / 100 != 2) {
                throw refusal(status, text);
            }
            return Json.read(text.isEmpty() ? "{}" : text, answer);
        } catch (AdminException e) {
            throw e;
        } catch (HttpRetryException e) {
            throw refusal(e.responseCode(), "");
        } catch (JsonParseException e) {
            throw new AdminException("the answer from " + base + " is not Loam's: is that the ops port?");
        } catch (ConnectException e) {
            throw new AdminException("no server answers at " + base + ": is it running?");
        } catch (UnknownHostException e) {
            throw new AdminException("the host " + base.getHost() + " is unknown");
        } catch (SSLException e) {
            throw new AdminException("TLS with " + base + " failed: " + e.getMessage()
                    + (pinned == null ? "; if the server made its own certificate, add --fingerprint" : ""));
        } catch (IOException e) {
            throw new AdminException("no answer from " + base + ": " + e.getMessage());
        }
    }

    private HttpURLConnection send(String method, String path, @Nullable String body) throws IOException {
        var http = (HttpURLConnection) URI.create(base + path).toURL().openConnection(Proxy.NO_PROXY);
        if (pinned != null && http instanceof HttpsURLConnection https) {
            https.setSSLSocketFactory(pinned);
            https.setHostnameVerifier((host, session) -> true); // The pin identifies the server, under any name.
        }
        http.setInstanceFollowRedirects(false);
        http.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
        http.setReadTimeout(Math.toIntExact(timeout.toMillis()));
        http.setRequestMethod(method);
        http.setRequestProperty("Authorization", "Bearer " + token);
        if (body != null) {
            byte[] bytes = body.getBytes(UTF_8);
            http.setRequestProperty("Content-Type", "application/json");
            http.setDoOutput(true);
            http.setFixedLengthStreamingMode(bytes.length); // Or the JDK silently repeats a request that got no answer.
            try (OutputStream out = http.getOutputStream()) {
                out.write(bytes);
            }
        }
        return http;
    }

    private String readBody(@Nullable InputStream body) throws IOException {
        if (body == null) {
            return "";
        }
        try (body) {
            byte[] bytes = body.readNBytes(MAX_ANSWER_BYTES + 1);
            if (bytes.length > MAX_ANSWER_BYTES) {
                throw new AdminException("the answer from " + base + " is over " + (MAX_ANSWER_BYTES >> 20) + " MiB");
            }
            return new String(bytes, UTF_8);
        }
    }

    private AdminException refusal(int status, String body) {
        if (status == HttpURLConnection.HTTP_UNAUTHORIZED) {
            return new AdminException(
                    status, base + " refused the admin token: use the " + TOKEN_FILE + " in that server's data folder");
        }
        String reason;
        try {
            reason = Json.read(body, Failure.class).error();
        } catch (JsonParseException e) {
            reason = null; // A proxy's own page, say.
        }
        return new AdminException(
                status, reason == null ? base + " answered HTTP " + status : reason.replaceAll("\\p{Cc}", " "));
    }

    static String readToken(Path file) throws AdminException {
        String text;
        try {
            text = Files.readString(file);
        } catch (IOException e) {
            throw new AdminException("cannot read the admin token in " + file + " ("
                    + e.getClass().getSimpleName() + "): only the server's user can, in its data folder");
        }
        return checked(text, file.toString());
    }

    /** The JDK would quote a malformed token in its own complaint. */
    private static String checked(String text, String what) throws AdminException {
        String token = secretIn(text);
        if (token == null) {
            throw new AdminException(what + " must be one line of ASCII with no spaces");
        }
        return token;
    }

    private static URI parse(String url) throws AdminException {
        String usage = "the server's address must be HOST, HOST:PORT, or an http:// or https:// URL with no password";
        try {
            URI uri = new URI(url.replaceFirst("/+$", ""));
            if (!url.matches("https?://[^@?#]+") || uri.getHost() == null || uri.getPort() > 0xFFFF) {
                throw new AdminException(usage);
            }
            return uri;
        } catch (URISyntaxException e) {
            throw new AdminException(usage);
        }
    }

    private static @Nullable SSLSocketFactory pin(@Nullable String fingerprint) throws AdminException {
        try {
            return fingerprint == null
                    ? null
                    : new PinnedTrust(fingerprint).sslContext().getSocketFactory();
        } catch (IllegalArgumentException e) {
            throw new AdminException(String.valueOf(e.getMessage()));
        }
    }
}
