package dev.loam.server.stream;

import com.google.protobuf.UnsafeByteOperations;
import dev.loam.protocol.Frames;
import dev.loam.protocol.PlayerStates;
import dev.loam.protocol.v1.Crowd;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.world.Neighbourhood;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The Crowd message that is being put together for one receiver. One loop's scratch space. */
final class CrowdDraft {
    private final IdSet listed = new IdSet();
    private Crowd.Builder crowd = Crowd.newBuilder();
    private ByteBuffer states = ByteBuffer.allocate(0);

    void begin(Neighbourhood around) {
        crowd = Crowd.newBuilder();
        int mostBytes = around.dueEnd() * PlayerStates.BYTES;
        if (states.capacity() < mostBytes) {
            states = ByteBuffer.allocate(2 * mostBytes).order(ByteOrder.LITTLE_ENDIAN);
        }
        states.clear();
        listed.clear();
    }

    void left(int id) {
        crowd.addLeft(id);
    }

    void entered(Neighbourhood around, int index) {
        crowd.addEntered(around.looks(index));
        state(around, index);
    }

    void state(Neighbourhood around, int index) {
        if (listed.add(around.id(index))) {
            states.putLong(around.head(index)).putLong(around.place(index));
        }
    }

    boolean isEmpty() {
        return states.position() == 0 && crowd.getLeftCount() == 0;
    }

    byte[] finish(Neighbourhood around, int self) {
        crowd.setAnchor(around.blockNear(self).toWire())
                .setStates(UnsafeByteOperations.unsafeWrap(states.array(), 0, states.position()));
        return Frames.of(ServerMessage.newBuilder().setCrowd(crowd).build());
    }
}
