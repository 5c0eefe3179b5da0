package dev.loam.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * The name and type of a piece of {@link Data}. All modules share one space of names, so begin yours with the module's.
 * Immutable.
 */
public final class Key<T> {
    private static final Pattern NAME = Pattern.compile("[!-~]{1,64}");

    private final String name;
    private final Function<T, byte[]> encoder;
    private final Function<byte[], T> decoder;
    private final boolean shared;

    private Key(String name, Function<T, byte[]> encoder, Function<byte[], T> decoder, boolean shared) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("a key's name is 1 to 64 printable ASCII characters, without spaces");
        }
        this.name = name;
        this.encoder = encoder;
        this.decoder = decoder;
        this.shared = shared;
    }

    /** A key of any type. With protobuf, give it {@code toByteArray} and a parser. */
    public static <T> Key<T> of(String name, Function<T, byte[]> encoder, Function<byte[], T> decoder) {
        return new Key<>(name, encoder, decoder, false);
    }

    /** Eight bytes, big-endian. */
    public static Key<Long> ofLong(String name) {
        return of(
                name,
                value -> ByteBuffer.allocate(Long.BYTES).putLong(value).array(),
                bytes -> ByteBuffer.wrap(bytes).getLong());
    }

    /** UTF-8. */
    public static Key<String> ofString(String name) {
        return of(name, value -> value.getBytes(UTF_8), bytes -> new String(bytes, UTF_8));
    }

    /** The same key, marked so that clients are sent what is written with it. */
    public Key<T> shared() {
        return new Key<>(name, encoder, decoder, true);
    }

    public String name() {
        return name;
    }

    public boolean isShared() {
        return shared;
    }

    public byte[] encode(T value) {
        return encoder.apply(value);
    }

    public T decode(byte[] bytes) {
        return decoder.apply(bytes);
    }
}
