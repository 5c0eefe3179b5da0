package dev.loam.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.AtomicFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The two secrets in a data folder: the one that signs players' tokens, and the admin token. Thread-safe. */
public final class Secrets {
    static final String SECRET_FILE = "token.secret";

    private static final int MIN_LENGTH = 32;

    private final Path dataDir;
    private volatile String tokenSecret = "";
    private volatile String adminToken = "";

    private Secrets(Path dataDir) {
        this.dataDir = dataDir;
    }

    /** Makes the folder and the secrets if they are missing. */
    public static Secrets open(Path dataDir) throws IOException {
        Files.createDirectories(dataDir);
        Secrets secrets = new Secrets(dataDir);
        secrets.reload();
        return secrets;
    }

    public String adminToken() {
        return adminToken;
    }

    /** The text of each file, by its name. */
    public SortedMap<String, String> byFile() {
        return new TreeMap<>(Map.of(SECRET_FILE, tokenSecret + "\n", AdminClient.TOKEN_FILE, adminToken + "\n"));
    }

    /** Takes a time that depends on the candidate's length alone. */
    public boolean isAdminToken(String candidate) {
        return MessageDigest.isEqual(candidate.getBytes(UTF_8), adminToken.getBytes(UTF_8));
    }

    /** The HMAC key: the bytes of the file's one line, as any JWT library would take it. */
    byte[] tokenSecret() {
        return tokenSecret.getBytes(UTF_8);
    }

    /** Takes up a file that was replaced, and makes one anew that was deleted. */
    void reload() throws IOException {
        tokenSecret = readOrMake(dataDir.resolve(SECRET_FILE));
        adminToken = readOrMake(dataDir.resolve(AdminClient.TOKEN_FILE));
    }

    private static String readOrMake(Path file) throws IOException {
        FirstUse.ensure(file, () -> {
            byte[] random = new byte[MIN_LENGTH];
            new SecureRandom().nextBytes(random);
            AtomicFiles.writePrivate(file, HexFormat.of().formatHex(random) + "\n");
        });
        String secret = AdminClient.secretIn(new String(Files.readAllBytes(file), UTF_8));
        if (secret == null || secret.length() < MIN_LENGTH) {
            throw new IOException(file + " must be one line of at least " + MIN_LENGTH
                    + " ASCII characters with no spaces: delete it to have a new one made");
        }
        return secret;
    }
}
