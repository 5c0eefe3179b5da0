package dev.loam.server.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.loam.server.config.ConfigException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** A certificate chain, leaf first, and the key that is known to belong to it. */
record KeyedCertificate(List<X509Certificate> chain, PrivateKey key) {
    /** Both may be in one PEM file. */
    static KeyedCertificate read(Path certificateFile, Path keyFile) throws IOException {
        List<X509Certificate> chain = new ArrayList<>();
        try {
            for (byte[] der : blocks(certificateFile, "CERTIFICATE")) {
                chain.add((X509Certificate)
                        CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der)));
            }
        } catch (CertificateException e) {
            throw new ConfigException("the TLS certificate " + certificateFile + " is damaged: " + e.getMessage());
        }
        if (chain.isEmpty()) {
            throw new ConfigException("the TLS certificate " + certificateFile + " has no BEGIN CERTIFICATE block");
        }
        List<byte[]> keys = blocks(keyFile, "PRIVATE KEY");
        if (keys.isEmpty()) {
            throw new ConfigException("the TLS key " + keyFile + " has no BEGIN PRIVATE KEY block: convert an encrypted"
                    + " or older key with `openssl pkcs8 -topk8 -nocrypt`");
        }
        PublicKey publicKey = chain.get(0).getPublicKey();
        String mismatch = "the TLS key " + keyFile + " does not belong to the first certificate in " + certificateFile;
        try {
            PrivateKey key = KeyFactory.getInstance(publicKey.getAlgorithm())
                    .generatePrivate(new PKCS8EncodedKeySpec(keys.get(0)));
            if (!belongTogether(key, publicKey)) {
                throw new ConfigException(mismatch);
            }
            return new KeyedCertificate(List.copyOf(chain), key);
        } catch (GeneralSecurityException e) {
            throw new ConfigException(mismatch + ": " + e.getMessage());
        }
    }

    /** Otherwise the server would start, and every handshake would fail. */
    private static boolean belongTogether(PrivateKey key, PublicKey publicKey) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "EC" -> "SHA256withECDSA";
                    case "RSA" -> "SHA256withRSA";
                    default -> key.getAlgorithm();
                });
        signature.initSign(key);
        signature.update((byte) 0);
        byte[] signed = signature.sign();
        signature.initVerify(publicKey);
        signature.update((byte) 0);
        return signature.verify(signed);
    }

    private static List<byte[]> blocks(Path file, String label) throws IOException {
        try {
            return Pattern.compile("-----BEGIN " + label + "-----([^-]+)-----END")
                    .matcher(Files.readString(file, ISO_8859_1))
                    .results()
                    .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new ConfigException(file + " is damaged: a " + label + " block is not Base64");
        }
    }
}
