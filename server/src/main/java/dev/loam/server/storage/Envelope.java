package dev.loam.server.storage;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** What surrounds every record: the format version before it, and a checksum of key and record after it. */
public final class Envelope {
    public static final int FORMAT_VERSION = 1;

    private static final int OVERHEAD_BYTES = 1 + Integer.BYTES;

    private Envelope() {}

    public static Write put(Table table, byte[] key, MessageLite record) {
        return new Write(table, key, seal(key, record));
    }

    public static byte[] seal(byte[] key, MessageLite record) {
        int size = record.getSerializedSize();
        byte[] value = new byte[size + OVERHEAD_BYTES];
        value[0] = FORMAT_VERSION;
        try {
            record.writeTo(CodedOutputStream.newInstance(value, 1, size));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        ByteBuffer.wrap(value).putInt(1 + size, checksum(key, value));
        return value;
    }

    public static <T> T open(byte[] key, byte[] value, Parser<T> parser) throws CorruptionException {
        if (value.length < OVERHEAD_BYTES
                || ByteBuffer.wrap(value).getInt(value.length - Integer.BYTES) != checksum(key, value)) {
            throw new CorruptionException("its checksum is wrong");
        }
        if (value[0] != FORMAT_VERSION) {
            throw new CorruptionException("its format version is " + value[0] + ", not " + FORMAT_VERSION);
        }
        try {
            return parser.parseFrom(value, 1, value.length - OVERHEAD_BYTES);
        } catch (InvalidProtocolBufferException e) {
            throw new CorruptionException("it cannot be parsed", e);
        }
    }

    private static int checksum(byte[] key, byte[] value) {
        CRC32C crc = new CRC32C();
        crc.update(key);
        crc.update(value, 0, value.length - Integer.BYTES);
        return (int) crc.getValue();
    }
}
