package dev.loam.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.loam.protocol.v1.Voxels;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class FrameDecoderTest {
    private static final Voxels LARGEST =
            Voxels.newBuilder().setEncoded(ByteString.copyFrom(new byte[300])).build();

    private final List<Voxels> received = new ArrayList<>();
    private final EmbeddedChannel channel = new EmbeddedChannel(new FrameDecoder() {
        @Override
        protected int maxFrameBytes() {
            return LARGEST.getSerializedSize();
        }

        @Override
        protected void onFrame(ByteBuf bytes, int offset, int length) throws IOException {
            received.add(Voxels.parseFrom(ByteBufUtil.getBytes(bytes, offset, length)));
        }
    });

    @Test
    void framesArriveWholeHoweverTheBytesAreSplit() {
        List<Voxels> sent = List.of(VoxelCodec.uniform(1), LARGEST, Voxels.getDefaultInstance(), VoxelCodec.uniform(2));
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        sent.forEach(message -> stream.writeBytes(Frames.of(message)));
        byte[] bytes = stream.toByteArray();
        for (int piece = 1; piece <= bytes.length; piece++) {
            received.clear();
            for (int at = 0; at < bytes.length; at += piece) {
                write(Arrays.copyOfRange(bytes, at, Math.min(at + piece, bytes.length)));
            }
            assertThat(received).isEqualTo(sent);
        }
    }

    @Test
    void anOversizedFrameIsRefusedByItsLengthAloneAndTheRestIsIgnored() {
        byte[] frame = Frames.of(Voxels.newBuilder()
                .setEncoded(ByteString.copyFrom(new byte[301]))
                .build());
        assertThatThrownBy(() -> write(Arrays.copyOf(frame, 2)))
                .hasCauseInstanceOf(ProtocolException.class)
                .hasMessageContaining("303 bytes");
        write(Frames.of(LARGEST));
        assertThat(received).isEmpty();
    }

    @Test
    void aLengthThatNeverEndsIsRefused() {
        assertThatThrownBy(() -> write(new byte[] {-128, -128, -128, -128}))
                .hasCauseInstanceOf(ProtocolException.class);
    }

    private void write(byte[] bytes) {
        channel.writeInbound(Unpooled.copiedBuffer(bytes));
    }
}
