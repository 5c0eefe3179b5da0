package dev.loam.server.stream;

import com.google.protobuf.UnsafeByteOperations;
import dev.loam.protocol.Frames;
import dev.loam.protocol.PlayerStates;
import dev.loam.protocol.v1.Crowd;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.world.Neighbourhood;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The Crowd message that is being put together for one receiver. One loop's scratch space: it keeps finished frames until
 * their links have been flushed, so that a crowd makes next to no garbage.
 */
final class CrowdDraft {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private static final int MAX_KEPT_BYTES = 256 << 10;

    private Crowd.Builder crowd = Crowd.newBuilder();
    private byte[] states = new byte[0];
    private int stateBytes;
    private byte[] frames = new byte[0];
    private int frameBytes;

    void begin(Neighbourhood around) {
        crowd = Crowd.newBuilder();
        states = ByteArrays.grow(states, around.size() * PlayerStates.BYTES, 0);
        stateBytes = 0;
    }

    void left(int id) {
        crowd.addLeft(id);
    }

    void entered(Neighbourhood around, int index) {
        crowd.addEntered(around.looks(index));
        state(around, index);
    }

    void state(Neighbourhood around, int index) {
        LONGS.set(states, stateBytes, around.head(index));
        LONGS.set(states, stateBytes + Long.BYTES, around.place(index));
        stateBytes += PlayerStates.BYTES;
    }

    /** Sends the message, unless it has nothing to say. */
    void finish(Neighbourhood around, int self, Pacer pacer) {
        if (stateBytes == 0 && crowd.getLeftCount() == 0) {
            return;
        }
        crowd.setAnchor(around.blockNear(self).toWire())
                .setStates(UnsafeByteOperations.unsafeWrap(states, 0, stateBytes));
        ServerMessage message = ServerMessage.newBuilder().setCrowd(crowd).build();
        int length = Frames.length(message);
        if (frameBytes + length > frames.length) {
            // Links still need what is in the old array.
            frames = new byte[Math.max(length, Math.min(2 * frames.length, MAX_KEPT_BYTES))];
            frameBytes = 0;
        }
        Frames.write(message, frames, frameBytes);
        pacer.send(frames, frameBytes, length);
        frameBytes += length;
    }

    /** Every link has been flushed, and is done with its frames. */
    void flushed() {
        frameBytes = 0;
    }
}
