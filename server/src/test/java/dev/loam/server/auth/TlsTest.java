package dev.loam.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.loam.protocol.admin.AdminClient;
import dev.loam.server.config.ConfigException;
import dev.loam.server.config.ServerConfig;
import dev.loam.server.config.ServerConfig.Tls.Mode;
import io.netty.handler.ssl.JdkSslContext;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final InetAddress ANY = new InetSocketAddress(0).getAddress();

    @TempDir
    Path data;

    @Test
    void nothingIsMadeWhileNoListenerNeedsTls() {
        Tls auto = own(Mode.AUTO);
        assertThat(auto.contextFor(LOOPBACK)).isNull();
        assertThat(own(Mode.OFF).contextFor(ANY)).isNull();
        assertThat(auto.fingerprint()).isNull();
        assertThat(data).isEmptyDirectory();
    }

    @Test
    void theCertificateIsMadeOnceAndKept() throws IOException {
        Tls auto = own(Mode.AUTO);
        assertThat(auto.contextFor(ANY)).isNotNull();
        assertThat(auto.contextFor(LOOPBACK)).isNull();
        assertThat(fingerprint(own(Mode.ON))).isNotNull().isEqualTo(auto.fingerprint());
        assertThat(Files.getPosixFilePermissions(data.resolve("tls.key")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void theCertificateIsValidForThisMachine() throws Exception {
        X509Certificate certificate = SelfSigned.in(data).chain().get(0);
        certificate.checkValidity();
        certificate.verify(certificate.getPublicKey());
        assertThat(certificate.getSubjectAlternativeNames().stream().map(name -> (String) name.get(1)))
                .contains("localhost", "127.0.0.1", "0:0:0:0:0:0:0:1");
        assertThat(certificate.getExtendedKeyUsage()).containsExactly("1.3.6.1.5.5.7.3.1");
    }

    @Test
    void theAdminTokenGoesOnlyToThePinnedCertificate() throws IOException {
        Tls tls = own(Mode.ON);
        List<String> seen = new CopyOnWriteArrayList<>();
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(((JdkSslContext) tls.contextFor(LOOPBACK)).context()));
        server.createContext("/", exchange -> {
            seen.add(exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("7".getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        try {
            String url = "https://127.0.0.1:" + server.getAddress().getPort();
            assertThatThrownBy(
                            () -> AdminClient.remote(url, "a", "0".repeat(64)).get("/", Integer.class))
                    .hasMessageContaining("has the fingerprint " + tls.fingerprint());
            assertThatThrownBy(() -> AdminClient.remote(url, "b", null).get("/", Integer.class))
                    .hasMessageContaining("add --fingerprint");
            assertThat(AdminClient.remote(url, "c", tls.fingerprint()).get("/", Integer.class))
                    .isEqualTo(7);
            assertThat(seen).containsExactly("Bearer c");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void anOperatorsCertificateIsReadHoweverItWasSaved() throws IOException {
        String expected = fingerprint(own(Mode.ON));
        String both = Files.readString(data.resolve("tls.key")) + Files.readString(data.resolve("tls.crt"));
        Path file = Files.writeString(data.resolve("both.pem"), "\uFEFF" + both.replace("\n", " \r\n"));
        assertThat(fingerprint(operators(file, file))).isEqualTo(expected);
        assertThat(data.resolve("elsewhere")).doesNotExist();
    }

    @Test
    void aWrongFileIsNamed() throws IOException {
        SelfSigned.in(data);
        SelfSigned.in(data.resolve("other"));
        Path certificate = data.resolve("tls.crt");
        Path key = data.resolve("tls.key");
        assertRefused(certificate, data.resolve("other/tls.key"), "does not belong");
        assertRefused(key, key, "no BEGIN CERTIFICATE");
        assertRefused(certificate, certificate, "openssl pkcs8");
        assertRefused(data.resolve("absent.pem"), key, "absent.pem");
    }

    private void assertRefused(Path certificate, Path key, String message) {
        assertThatThrownBy(() -> fingerprint(operators(certificate, key)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(message);
    }

    private Tls own(Mode mode) {
        return Tls.open(new ServerConfig.Tls(mode, null, null), data);
    }

    private Tls operators(Path certificate, Path key) {
        return Tls.open(new ServerConfig.Tls(Mode.ON, certificate, key), data.resolve("elsewhere"));
    }

    private static String fingerprint(Tls tls) {
        tls.contextFor(LOOPBACK);
        return tls.fingerprint();
    }
}
