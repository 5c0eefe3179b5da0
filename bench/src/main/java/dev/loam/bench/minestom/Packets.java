package dev.loam.bench.minestom;

import dev.loam.protocol.ProtocolException;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import net.minestom.server.network.ConnectionState;
import net.minestom.server.network.NetworkBuffer;
import net.minestom.server.network.packet.PacketRegistry;
import net.minestom.server.network.packet.PacketVanilla;
import net.minestom.server.network.packet.client.ClientPacket;

/** The little of Minecraft's wire format that a bot needs. Ids and layouts come from Minestom's own tables. */
final class Packets {
    private static final ThreadLocal<Inflater> INFLATER = ThreadLocal.withInitial(Inflater::new);

    private Packets() {}

    static Class<?> serverType(ConnectionState state, int id) {
        return PacketVanilla.SERVER_PACKET_PARSER
                .stateRegistry(state)
                .packetInfo(id)
                .packetClass();
    }

    static int serverPlayId(Class<?> type) {
        return PacketVanilla.SERVER_PACKET_PARSER
                .stateRegistry(ConnectionState.PLAY)
                .packetInfo(type)
                .id();
    }

    static int clientPlayId(Class<?> type) {
        return PacketVanilla.CLIENT_PACKET_PARSER
                .stateRegistry(ConnectionState.PLAY)
                .packetInfo(type)
                .id();
    }

    /** Writes a packet's id and fields. Every id of a client's fits one byte. */
    @SuppressWarnings("unchecked") // The registry of a state holds the packets of that state.
    static void write(ConnectionState state, ClientPacket packet, ByteBuf out) {
        var registry = (PacketRegistry<ClientPacket>) PacketVanilla.CLIENT_PACKET_PARSER.stateRegistry(state);
        PacketRegistry.PacketInfo<ClientPacket> info = registry.packetInfo(packet.getClass());
        out.writeByte(info.id()).writeBytes(NetworkBuffer.makeArray(info.serializer(), packet));
    }

    /** The first {@code length} bytes of what is left in {@code compressed}, or all of it if that is less. */
    static ByteBuffer inflate(ByteBuffer compressed, int length) {
        Inflater inflater = INFLATER.get();
        inflater.reset();
        inflater.setInput(compressed.slice());
        byte[] inflated = new byte[length];
        try {
            return ByteBuffer.wrap(inflated, 0, inflater.inflate(inflated));
        } catch (DataFormatException e) {
            throw new ProtocolException("a packet does not inflate", e);
        }
    }

    static int varint(ByteBuffer in) {
        int value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.get();
            value |= (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }
}
