package dev.loam.server.world;

import dev.loam.protocol.Frames;
import dev.loam.protocol.v1.ServerMessage;

/** The latest of something that the game shares, encoded once for all. It makes earlier ones on its subject needless. */
@SuppressWarnings("ArrayRecordComponent") // Never compared or written to, and shared on purpose.
public record SharedFrame(Object subject, byte[] frame) {
    public SharedFrame(Object subject, ServerMessage.Builder message) {
        this(subject, Frames.of(message.build()));
    }
}
