package dev.loam.server.net;

import static dev.loam.protocol.v1.Disconnect.Reason.OVERLOADED;
import static dev.loam.protocol.v1.Disconnect.Reason.PROTOCOL_ERROR;
import static dev.loam.protocol.v1.Disconnect.Reason.RATE_LIMITED;
import static dev.loam.protocol.v1.Disconnect.Reason.TIMED_OUT;

import com.google.protobuf.CodedInputStream;
import dev.loam.protocol.FrameDecoder;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.v1.ClientMessage;
import dev.loam.protocol.v1.Login;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.protocol.v1.Servers;
import dev.loam.server.config.ServerConfig;
import dev.loam.server.stream.PlayerStream;
import dev.loam.server.world.Allowance;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.util.concurrent.Future;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One socket, from its first byte to its last: it enforces the limits, sees to the login, and hands on the rest. */
final class Connection extends FrameDecoder {
    /** Up to this much of an unfinished message is part of the price of a connection. */
    private static final int FREE_PARTIAL_BYTES = 16 << 10;

    /** Twice the depth of the deepest real message. */
    private static final int MAX_NESTING = 8;

    /** A message counts once more for each this many bytes, which bounds the work of parsing too. */
    private static final int BYTES_PER_MESSAGE = 1024;

    private final SocketChannel channel;
    private final GameLoop loop;
    private final Gate gate;
    private final ServerConfig.Network config;
    private final ConnectionLog log;
    private final ChannelLink link;
    private final Allowance messages = Allowance.forClient(System.nanoTime());
    private final Future<?> loginDeadline;
    private @Nullable Session session;
    private boolean loginReceived;
    private int partialBytes;

    private Connection(
            SocketChannel channel,
            Envelope envelope,
            GameLoop loop,
            Gate gate,
            ServerConfig.Network config,
            ConnectionLog log) {
        this.channel = channel;
        this.loop = loop;
        this.gate = gate;
        this.config = config;
        this.log = log;
        link = new ChannelLink(channel, envelope, this::disconnected);
        loginDeadline = channel.eventLoop()
                .schedule(
                        () -> link.disconnect(TIMED_OUT, "no login came in time"),
                        config.loginTimeout().toNanos(),
                        TimeUnit.NANOSECONDS);
        log.opened();
        loop.opened(link);
    }

    static void install(
            SocketChannel channel,
            Envelope envelope,
            GameLoop loop,
            Gate gate,
            ServerConfig.Network config,
            ConnectionLog log) {
        Connection connection = new Connection(channel, envelope, loop, gate, config, log);
        if (envelope == Envelope.WEBSOCKET) {
            channel.pipeline().addLast(new WebSocketFrames(connection.link, config.messagesPerSecond()));
        }
        channel.pipeline().addLast(connection);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) throws Exception {
        // One byte of the next message keeps the whole buffer of the last.
        int waiting = Math.max(0, internalBuffer().capacity() - FREE_PARTIAL_BYTES);
        if (!loop.countPartial(waiting - partialBytes) && waiting > 0) {
            link.disconnect(OVERLOADED, "the server has no room for another long message");
            link.closeNow();
        }
        partialBytes = waiting;
        loop.readPause().read(System.nanoTime());
        loop.streams().settle();
        super.channelReadComplete(context);
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (session != null && channel.isWritable()) {
            session.resume();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
        if (link.isOpen()) {
            log.left();
            end();
        }
        link.closed();
        loop.countPartial(-partialBytes);
        partialBytes = 0;
        loop.closed(link);
        log.closed();
        super.channelInactive(context);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable thrown) {
        Throwable cause = thrown instanceof DecoderException && thrown.getCause() != null ? thrown.getCause() : thrown;
        if (cause instanceof ProtocolException) {
            link.disconnect(PROTOCOL_ERROR, String.valueOf(cause.getMessage()));
            return;
        }
        if (thrown instanceof DecoderException && !loginReceived) {
            // The exception's own words may quote what came, and that may be a token sent in clear.
            link.disconnect(PROTOCOL_ERROR, "the TLS handshake or the PROXY header is not valid");
        } else if (!(cause instanceof IOException)) {
            log.failed(who(), cause);
        }
        link.closeNow();
    }

    @Override
    protected int maxFrameBytes() {
        return session != null && session.isPlaying() ? Protocol.MAX_CLIENT_MESSAGE_BYTES : Protocol.MAX_LOGIN_BYTES;
    }

    @Override
    protected void onFrame(ByteBuf bytes, int offset, int length) {
        if (!link.isOpen()) {
            return;
        }
        long nowNanos = System.nanoTime();
        ClientMessage message = parse(ByteBufUtil.getBytes(bytes, offset, length));
        // The server's own offers set the number of fetches, and one too many ends the connection.
        int weight = (message.hasFetch() ? 0 : 1) + length / BYTES_PER_MESSAGE;
        if (!messages.spend(Allowance.costNanos(weight, config.messagesPerSecond()), nowNanos)) {
            link.disconnect(RATE_LIMITED, "more than " + config.messagesPerSecond() + " messages a second");
            return;
        }
        if (session != null && session.isPlaying()) {
            session.handle(message);
        } else if (message.hasLogin() && !loginReceived) {
            loginReceived = true;
            nameAlternatives();
            Login login = message.getLogin();
            var unused = gate.judge(login).thenAcceptAsync(verdict -> judged(login, verdict), channel.eventLoop());
        } else {
            throw new ProtocolException("only one Login may come before the Welcome");
        }
    }

    private static ClientMessage parse(byte[] bytes) {
        CodedInputStream in = CodedInputStream.newInstance(bytes);
        in.setRecursionLimit(MAX_NESTING);
        try {
            return ClientMessage.parseFrom(in);
        } catch (IOException e) {
            throw new ProtocolException("a message is not valid protobuf", e);
        }
    }

    private void judged(Login login, Gate.Verdict verdict) {
        if (!(verdict instanceof Gate.Admitted admitted)) {
            link.turnAway(verdict);
        } else if (link.isOpen()) {
            loginDeadline.cancel(false);
            loop.stoppedWaiting(link);
            PlayerStream stream = loop.streams().open(link);
            stream.setHorizon(login.getHorizon());
            if (login.getKeepsChunks()) {
                stream.offerHashes();
            }
            session = new Session(gate, link, stream, channel.eventLoop(), admitted);
            session.enter(admitted.arrival());
            nameAlternatives();
        }
    }

    /** At the Login, and again once {@link Whereabouts} knows the client and tells it of changes. */
    private void nameAlternatives() {
        Servers others = gate.directory().alternatives();
        if (others != null) {
            link.write(ServerMessage.newBuilder().setServers(others).build());
            link.flush();
        }
    }

    private void disconnected(ServerMessage last) {
        if (last.hasDisconnect()) {
            log.dropped(who(), last.getDisconnect());
        } else {
            log.redirected();
        }
        end();
    }

    private void end() {
        loginDeadline.cancel(false);
        if (session != null) {
            session.close();
        }
    }

    private String who() {
        String address = ProxyHeader.clientAddress(channel);
        return session == null ? address : session.name() + " at " + address;
    }
}
