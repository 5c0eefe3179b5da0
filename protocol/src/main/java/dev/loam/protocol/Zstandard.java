package dev.loam.protocol;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.google.protobuf.ByteString;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;

/**
 * One thread's zstd contexts, for the content of chunks. Bytes pass through direct buffers because zstd-jni holds off
 * garbage collection while it works on an array, which before JDK 22 can fail another thread's allocation.
 */
final class Zstandard {
    private static final int MAX_FRAME_BYTES = (int) Zstd.compressBound(VoxelCodec.MAX_CONTENT_BYTES);
    private static final Cleaner CLEANER = Cleaner.create();
    private static final ThreadLocal<Zstandard> OWN = ThreadLocal.withInitial(Zstandard::new);

    private final ZstdCompressCtx compressor = new ZstdCompressCtx().setLevel(1);
    private final ZstdDecompressCtx decompressor = new ZstdDecompressCtx();
    private final ByteBuffer frame = ByteBuffer.allocateDirect(MAX_FRAME_BYTES);
    /** Its fixed size is what stops a decompression bomb. */
    private final ByteBuffer content = ByteBuffer.allocateDirect(VoxelCodec.MAX_CONTENT_BYTES);

    private Zstandard() {
        // Nothing but closing frees a context's native memory, and threads come and go with clients and worlds.
        CLEANER.register(this, compressor::close);
        CLEANER.register(this, decompressor::close);
    }

    static Zstandard ofThisThread() {
        return OWN.get();
    }

    ByteString compress(byte[] from, int length) {
        content.put(0, from, 0, length);
        int size = compressor.compressDirectByteBuffer(frame.clear(), 0, MAX_FRAME_BYTES, content, 0, length);
        return ByteString.copyFrom(frame, size);
    }

    /** Returns the length of the content. Throws {@link com.github.luben.zstd.ZstdException} for a bad frame. */
    int decompress(ByteString compressed, byte[] into) {
        if (compressed.size() > MAX_FRAME_BYTES) {
            throw new ProtocolException("a chunk's voxels are longer than " + MAX_FRAME_BYTES + " bytes");
        }
        compressed.copyTo(frame.clear());
        int size = decompressor.decompressDirectByteBuffer(content, 0, content.capacity(), frame, 0, compressed.size());
        content.get(0, into, 0, size);
        return size;
    }
}
