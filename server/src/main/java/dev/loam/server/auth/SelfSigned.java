package dev.loam.server.auth;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.loam.protocol.admin.AtomicFiles;
import io.netty.util.NetUtil;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.spec.ECGenParameterSpec;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import javax.security.auth.x500.X500Principal;

/**
 * The certificate that a server makes for itself and keeps, so that its fingerprint lasts.
 *
 * <p>The JDK has no public way to write a certificate, and a library for it is megabytes to load at start-up. So this
 * lays out the one fixed structure (RFC 5280, section 4.1), and the JDK does the cryptography and reads it back.
 */
final class SelfSigned {
    static final String CERTIFICATE_FILE = "tls.crt";
    static final String KEY_FILE = "tls.key";

    private static final int INTEGER = 0x02;
    private static final int BIT_STRING = 0x03;
    private static final int OCTET_STRING = 0x04;
    private static final int OID = 0x06;
    private static final int UTC_TIME = 0x17;
    private static final int GENERALIZED_TIME = 0x18;
    private static final int SEQUENCE = 0x30;
    private static final int DNS_NAME = 0x82;
    private static final int IP_ADDRESS = 0x87;
    private static final int VERSION = 0xA0;
    private static final int EXTENSIONS = 0xA3;

    private static final String ECDSA_WITH_SHA256 = "2a8648ce3d040302";
    private static final String SUBJECT_ALT_NAME = "551d11";
    private static final String EXTENDED_KEY_USAGE = "551d25";
    private static final String SERVER_AUTH = "2b06010505070301";

    private SelfSigned() {}

    static KeyedCertificate in(Path dataDir) throws IOException {
        Path certificateFile = dataDir.resolve(CERTIFICATE_FILE);
        Path keyFile = dataDir.resolve(KEY_FILE);
        Files.createDirectories(dataDir);
        FirstUse.ensure(certificateFile, () -> {
            try {
                KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
                generator.initialize(new ECGenParameterSpec("secp256r1"));
                KeyPair keys = generator.generateKeyPair();
                // The certificate comes last: if a crash falls between the two, both are made again.
                AtomicFiles.writePrivate(
                        keyFile, pem("PRIVATE KEY", keys.getPrivate().getEncoded()));
                AtomicFiles.write(certificateFile, pem("CERTIFICATE", certificate(keys)));
            } catch (GeneralSecurityException e) {
                throw new IOException("this Java runtime cannot make a P-256 certificate", e);
            }
        });
        return KeyedCertificate.read(certificateFile, keyFile);
    }

    private static byte[] certificate(KeyPair keys) throws GeneralSecurityException {
        byte[] algorithm = der(SEQUENCE, oid(ECDSA_WITH_SHA256));
        byte[] name = new X500Principal("CN=Loam").getEncoded();
        ZonedDateTime now = ZonedDateTime.now(ZoneOffset.UTC);
        byte[] extensions = der(
                SEQUENCE,
                extension(SUBJECT_ALT_NAME, hostNames()),
                extension(EXTENDED_KEY_USAGE, der(SEQUENCE, oid(SERVER_AUTH))));
        byte[] body = der(
                SEQUENCE,
                der(VERSION, der(INTEGER, new byte[] {2})),
                der(INTEGER, new BigInteger(127, new SecureRandom()).toByteArray()),
                algorithm,
                name,
                der(SEQUENCE, time(now.minusDays(1)), time(now.plusYears(10))),
                name,
                keys.getPublic().getEncoded(),
                der(EXTENSIONS, extensions));
        Signature signature = Signature.getInstance("SHA256withECDSA");
        signature.initSign(keys.getPrivate());
        signature.update(body);
        return der(SEQUENCE, body, algorithm, der(BIT_STRING, new byte[] {0}, signature.sign()));
    }

    private static byte[] hostNames() {
        String host = hostName();
        boolean usable = host.matches("[A-Za-z0-9][A-Za-z0-9.-]*") && !host.equals("localhost");
        return der(
                SEQUENCE,
                der(DNS_NAME, "localhost".getBytes(US_ASCII)),
                usable ? der(DNS_NAME, host.getBytes(US_ASCII)) : new byte[0],
                der(IP_ADDRESS, NetUtil.LOCALHOST4.getAddress()),
                der(IP_ADDRESS, NetUtil.LOCALHOST6.getAddress()));
    }

    /** Asks Linux itself where it can, since the JDK's way may wait for DNS. */
    private static String hostName() {
        Path kernel = Path.of("/proc/sys/kernel/hostname");
        try {
            return Files.exists(kernel)
                    ? Files.readString(kernel).strip()
                    : InetAddress.getLocalHost().getHostName();
        } catch (IOException e) {
            return "localhost";
        }
    }

    private static byte[] extension(String id, byte[] value) {
        return der(SEQUENCE, oid(id), der(OCTET_STRING, value));
    }

    private static byte[] oid(String hex) {
        return der(OID, HexFormat.of().parseHex(hex));
    }

    private static byte[] time(ZonedDateTime time) {
        String text =
                DateTimeFormatter.ofPattern("uuuuMMddHHmmss'Z'", Locale.ROOT).format(time);
        return time.getYear() < 2050
                ? der(UTC_TIME, text.substring(2).getBytes(US_ASCII))
                : der(GENERALIZED_TIME, text.getBytes(US_ASCII));
    }

    /** One value of under 64 KB: its tag, its length in the shortest form, and its parts. */
    private static byte[] der(int tag, byte[]... parts) {
        int length = 0;
        for (byte[] part : parts) {
            length += part.length;
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (length > 0xFF) {
            out.write(0x82);
            out.write(length >> 8);
        } else if (length > 0x7F) {
            out.write(0x81);
        }
        out.write(length);
        for (byte[] part : parts) {
            out.writeBytes(part);
        }
        return out.toByteArray();
    }

    private static String pem(String label, byte[] der) {
        String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + text + "\n-----END " + label + "-----\n";
    }
}
