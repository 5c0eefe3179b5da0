package dev.loam.server.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import com.google.protobuf.ByteString;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.Voxels;
import java.util.Arrays;
import java.util.List;

/** The voxel decoder of server and client. Each input is tried as a zstd frame, and as the content of one. */
final class VoxelTarget implements Target {
    /** A few kilobytes that expand to 64 MiB. */
    static byte[] bomb() {
        return Zstd.compress(new byte[64 << 20], 1);
    }

    static Voxels sample() {
        char[] voxels = new char[ChunkPos.VOLUME];
        for (int i = 0; i < voxels.length / 2; i++) {
            voxels[i] = (char) (i % 32 / 12 + i / 8192);
        }
        return VoxelCodec.encode(voxels);
    }

    static Voxels wrap(byte[] frame) {
        return Voxels.newBuilder().setEncoded(ByteString.copyFrom(frame)).build();
    }

    @Override
    public List<byte[]> goodSeeds() {
        byte[] frame = sample().getEncoded().toByteArray();
        return List.of(frame, Zstd.decompress(frame, (int) Zstd.getFrameContentSize(frame)));
    }

    @Override
    public List<byte[]> badSeeds() {
        byte[] copyFromNowhere = {0, 1, 0, -1, -1, 1};
        byte[] hugePalette = {-1, -1, -1, -1, 7};
        return List.of(bomb(), copyFromNowhere, hugePalette, new byte[0]);
    }

    @Override
    public boolean feed(byte[] input) {
        return decodes(input) || decodes(Zstd.compress(input, 1));
    }

    private static boolean decodes(byte[] frame) {
        char[] voxels;
        try {
            voxels = VoxelCodec.decode(wrap(frame));
        } catch (ProtocolException refused) {
            return false;
        }
        assertThat(Arrays.mismatch(VoxelCodec.decode(VoxelCodec.encode(voxels)), voxels))
                .isNegative();
        return true;
    }
}
