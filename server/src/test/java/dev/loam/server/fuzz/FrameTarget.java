package dev.loam.server.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.FrameDecoder;
import dev.loam.protocol.ProtocolException;
import dev.loam.server.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import java.util.ArrayList;
import java.util.List;

/** The frame decoder of server and client. The first byte is the size of a read, which must make no difference. */
final class FrameTarget implements Target {
    private static final int MAX_FRAME_BYTES = 300;
    private static final String REFUSED = "refused";

    @Override
    public List<byte[]> goodSeeds() {
        return List.of(Wire.concat(new byte[] {0}, Wire.ping(), new byte[] {0, -128, 1}, new byte[128]));
    }

    @Override
    public List<byte[]> badSeeds() {
        return List.of(new byte[] {0, -1, -1, -1, -1, 7}, new byte[] {2, -128, -128, -128, -128, 0});
    }

    @Override
    public boolean feed(byte[] input) {
        List<String> whole = cut(input, input.length);
        assertThat(cut(input, input.length == 0 ? 1 : 1 + (input[0] & 0xFF))).isEqualTo(whole);
        return !whole.contains(REFUSED);
    }

    private static List<String> cut(byte[] input, int readBytes) {
        List<String> frames = new ArrayList<>();
        EmbeddedChannel channel = new EmbeddedChannel(new FrameDecoder() {
            @Override
            protected int maxFrameBytes() {
                return MAX_FRAME_BYTES;
            }

            @Override
            protected void onFrame(ByteBuf bytes, int offset, int length) {
                assertThat(length).isBetween(0, MAX_FRAME_BYTES);
                frames.add(ByteBufUtil.hexDump(bytes, offset, length));
            }
        });
        for (int at = 1; at < input.length; at += readBytes) {
            try {
                channel.writeInbound(Unpooled.copiedBuffer(input, at, Math.min(readBytes, input.length - at)));
            } catch (DecoderException e) {
                assertThat(e).hasCauseInstanceOf(ProtocolException.class);
                frames.add(REFUSED);
            }
        }
        channel.finishAndReleaseAll();
        return frames;
    }
}
