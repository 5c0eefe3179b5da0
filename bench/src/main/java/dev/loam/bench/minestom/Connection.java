package dev.loam.bench.minestom;

import static net.minestom.server.network.ConnectionState.CONFIGURATION;
import static net.minestom.server.network.ConnectionState.HANDSHAKE;
import static net.minestom.server.network.ConnectionState.LOGIN;
import static net.minestom.server.network.ConnectionState.PLAY;

import dev.loam.bench.rig.Waits;
import dev.loam.protocol.Transport;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import net.minestom.server.MinecraftServer;
import net.minestom.server.entity.MainHand;
import net.minestom.server.message.ChatMessageType;
import net.minestom.server.network.ConnectionState;
import net.minestom.server.network.packet.client.ClientPacket;
import net.minestom.server.network.packet.client.common.ClientSettingsPacket;
import net.minestom.server.network.packet.client.configuration.ClientFinishConfigurationPacket;
import net.minestom.server.network.packet.client.configuration.ClientSelectKnownPacksPacket;
import net.minestom.server.network.packet.client.handshake.ClientHandshakePacket;
import net.minestom.server.network.packet.client.login.ClientLoginAcknowledgedPacket;
import net.minestom.server.network.packet.client.login.ClientLoginStartPacket;
import net.minestom.server.network.packet.server.configuration.FinishConfigurationPacket;
import net.minestom.server.network.packet.server.configuration.SelectKnownPacksPacket;
import net.minestom.server.network.packet.server.login.LoginSuccessPacket;
import net.minestom.server.network.packet.server.login.SetCompressionPacket;
import net.minestom.server.network.packet.server.play.ChunkDataPacket;
import net.minestom.server.network.packet.server.play.EntityHeadLookPacket;
import net.minestom.server.network.packet.server.play.EntityPositionAndRotationPacket;
import net.minestom.server.network.packet.server.play.EntityPositionPacket;
import net.minestom.server.network.packet.server.play.EntityPositionSyncPacket;
import net.minestom.server.network.player.ClientSettings;
import org.jspecify.annotations.Nullable;

/** The frames and the login of a Minecraft client. Owned by its event loop. */
abstract class Connection extends ByteToMessageDecoder {
    /** Minestom pads each length to three bytes. */
    private static final int LENGTH_BYTES = 3;

    /** Enough of a compressed packet for its id and the fields that are read. */
    private static final int PEEK_BYTES = 9;

    private static final int MAX_SHORT_FRAME_BYTES = LENGTH_BYTES + 127;

    private static final int MOVED = Packets.serverPlayId(EntityPositionPacket.class);
    private static final int MOVED_AND_TURNED = Packets.serverPlayId(EntityPositionAndRotationPacket.class);
    private static final int PLACED = Packets.serverPlayId(EntityPositionSyncPacket.class);
    private static final int HEAD_TURNED = Packets.serverPlayId(EntityHeadLookPacket.class);
    private static final int COLUMN = Packets.serverPlayId(ChunkDataPacket.class);

    final int viewColumns;
    private final String name;
    private final String serverName;
    private @Nullable Channel channel;
    private ConnectionState state = HANDSHAKE;
    private boolean compressed;
    private volatile long bytesReceived;
    private volatile boolean leaving;

    Connection(String name, String serverName, int viewColumns) {
        this.name = name;
        this.serverName = serverName;
        this.viewColumns = viewColumns;
    }

    abstract void onColumn(Column column);

    /** This many packets came that each move another player. */
    abstract void onMoves(int count);

    /** Any other packet of the play state. Of a compressed one there are only the first bytes. */
    abstract void onPacket(int id, ByteBuffer fields);

    abstract void onFailure(Throwable cause);

    /** Waits for the connection, since Minestom's listener has room for only 50 that it has not accepted. */
    void connect(EventLoopGroup loop, int port) {
        ChannelFuture connected = new Bootstrap()
                .group(loop)
                .channel(Transport.socketType())
                .option(ChannelOption.TCP_NODELAY, true)
                .option(ChannelOption.RECVBUF_ALLOCATOR, new AdaptiveRecvByteBufAllocator(8 << 10, 8 << 10, 256 << 10))
                .handler(this)
                .connect(InetAddress.getLoopbackAddress(), port);
        Waits.get(connected, "a connection to Minestom");
    }

    public long bytesReceived() {
        return bytesReceived;
    }

    public void leave() {
        leaving = true;
        var _ = Objects.requireNonNull(channel).close();
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        channel = context.channel();
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        send(new ClientHandshakePacket(
                MinecraftServer.PROTOCOL_VERSION, serverName, 0, ClientHandshakePacket.Intent.LOGIN));
        state = LOGIN;
        send(new ClientLoginStartPacket(name, UUID.randomUUID()));
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
        super.channelInactive(context);
        exceptionCaught(context, new IllegalStateException("Minestom closed the connection during " + state));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!leaving) {
            onFailure(cause);
            leave();
        }
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        ByteBuffer bytes = in.nioBuffer();
        int start = skipNews(bytes, 0);
        while (bytes.limit() - start > LENGTH_BYTES) {
            int end = start + LENGTH_BYTES + length(bytes, start);
            if (end > bytes.limit()) {
                break;
            }
            int inflatedLength = compressed ? length(bytes, start + LENGTH_BYTES) : 0;
            int content = start + (compressed ? 2 : 1) * LENGTH_BYTES;
            ByteBuffer frame = bytes.slice(content, end - content);
            if (state == PLAY) {
                play(frame, inflatedLength);
            } else {
                logIn(Packets.serverType(state, Packets.varint(peek(frame, inflatedLength))));
            }
            start = skipNews(bytes, end);
        }
        in.skipBytes(start);
        if (state == PLAY) {
            long total = bytesReceived + start;
            bytesReceived = total;
        }
    }

    void send(ClientPacket packet) {
        frame(out -> Packets.write(state, packet, out));
    }

    /** A bot's packets are all under 128 bytes: too short to compress, and with a length of one byte. */
    void frame(Consumer<ByteBuf> packet) {
        Channel socket = Objects.requireNonNull(channel);
        ByteBuf out = socket.alloc().ioBuffer().writeZero(compressed ? 2 : 1);
        packet.accept(out);
        var _ = socket.writeAndFlush(out.setByte(0, out.readableBytes() - 1), socket.voidPromise());
    }

    /** A crowd is sent millions of short packets a second about other players, so these are passed over in bulk. */
    private int skipNews(ByteBuffer bytes, int from) {
        int idOffset = (compressed ? 2 : 1) * LENGTH_BYTES;
        int start = from;
        int moves = 0;
        while (state == PLAY && start + MAX_SHORT_FRAME_BYTES <= bytes.limit()) {
            int id = bytes.get(start + idOffset);
            boolean isShort = bytes.get(start + 1) == (byte) 0x80 && bytes.get(start + 2) == 0;
            boolean isPlain = !compressed || length(bytes, start + LENGTH_BYTES) == 0;
            if (!isShort || !isPlain || !(isMove(id) || id == HEAD_TURNED)) {
                break;
            }
            moves += isMove(id) ? 1 : 0;
            start += LENGTH_BYTES + (bytes.get(start) & 0x7F);
        }
        onMoves(moves);
        return start;
    }

    private void play(ByteBuffer frame, int inflatedLength) {
        ByteBuffer packet = peek(frame, inflatedLength);
        int id = Packets.varint(packet);
        if (isMove(id)) {
            onMoves(1);
        } else if (id == COLUMN) {
            byte[] bytes = new byte[frame.limit()];
            frame.get(0, bytes);
            onColumn(new Column(bytes, inflatedLength, packet.getInt(), packet.getInt()));
        } else {
            onPacket(id, packet);
        }
    }

    private void logIn(Class<?> type) {
        if (type == SetCompressionPacket.class) {
            compressed = true;
        } else if (type == LoginSuccessPacket.class) {
            send(new ClientLoginAcknowledgedPacket());
            state = CONFIGURATION;
            send(new ClientSettingsPacket(new ClientSettings(
                    Locale.US,
                    (byte) (viewColumns - 1),
                    ChatMessageType.FULL,
                    true,
                    (byte) 0,
                    MainHand.RIGHT,
                    false,
                    true,
                    ClientSettings.ParticleSetting.ALL)));
        } else if (type == SelectKnownPacksPacket.class) {
            echoKnownPacks();
        } else if (type == FinishConfigurationPacket.class) {
            send(new ClientFinishConfigurationPacket());
            state = PLAY;
        }
    }

    /** Minestom asks before it listens, and so now and then misses a prompt answer. A repeat does no harm. */
    private void echoKnownPacks() {
        Channel socket = Objects.requireNonNull(channel);
        if (state == CONFIGURATION && socket.isActive()) {
            send(new ClientSelectKnownPacksPacket(List.of(SelectKnownPacksPacket.MINECRAFT_CORE)));
            var _ = socket.eventLoop().schedule(this::echoKnownPacks, 250, TimeUnit.MILLISECONDS);
        }
    }

    private static boolean isMove(int id) {
        return id == MOVED || id == MOVED_AND_TURNED || id == PLACED;
    }

    private static ByteBuffer peek(ByteBuffer frame, int inflatedLength) {
        return inflatedLength == 0 ? frame : Packets.inflate(frame, PEEK_BYTES);
    }

    private static int length(ByteBuffer bytes, int at) {
        return (bytes.get(at) & 0x7F) | (bytes.get(at + 1) & 0x7F) << 7 | bytes.get(at + 2) << 14;
    }
}
