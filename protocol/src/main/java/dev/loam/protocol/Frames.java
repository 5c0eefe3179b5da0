package dev.loam.protocol;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.MessageLite;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Writes a message as a socket carries it: its length as a varint, then its bytes. */
public final class Frames {
    private Frames() {}

    public static byte[] of(MessageLite message) {
        byte[] frame = new byte[length(message)];
        write(message, frame, 0);
        return frame;
    }

    public static int length(MessageLite message) {
        return CodedOutputStream.computeMessageSizeNoTag(message);
    }

    /** There must be room for its {@link #length}. */
    public static void write(MessageLite message, byte[] into, int offset) {
        try {
            CodedOutputStream.newInstance(into, offset, into.length - offset).writeMessageNoTag(message);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
