package dev.loam.protocol;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.MessageLite;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Writes a message as a socket carries it: its length as a varint, then its bytes. */
public final class Frames {
    private Frames() {}

    public static byte[] of(MessageLite message) {
        byte[] frame = new byte[CodedOutputStream.computeMessageSizeNoTag(message)];
        try {
            CodedOutputStream.newInstance(frame).writeMessageNoTag(message);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return frame;
    }
}
