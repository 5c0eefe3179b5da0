package dev.loam.protocol;

import com.google.protobuf.ByteString;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** The name under which a client keeps a chunk's encoded voxels: the start of their SHA-256. Any thread may call. */
public final class ContentHash {
    /** A player who builds chooses both chunks of a collision, so it takes them 2⁸⁰ tries and not 2¹⁶⁰. */
    public static final int BYTES = 20;

    private ContentHash() {}

    public static ByteString of(ByteString encodedVoxels) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(encodedVoxels.toByteArray());
            return ByteString.copyFrom(digest, 0, BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
