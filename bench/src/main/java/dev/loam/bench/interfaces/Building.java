package dev.loam.bench.interfaces;

import dev.loam.bench.interfaces.Timings.Size;
import dev.loam.bench.rig.Terrain;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.server.api.Generator;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** What players build, and no generator makes. Each has a plot in the sky: 10 × 10 chunks, and 1 or 10 high. */
enum Building implements Terrain {
    /** Every other block, along all three axes. */
    CHECKERBOARD(1024),
    /** Each block is any of a thousand. */
    NOISE(2048),
    /** One block thick, with two between them. */
    PILLARS(3072);

    static final int KINDS = 1000;
    static final int SIDE_CHUNKS = 10;

    private final long chunkX;

    Building(long chunkX) {
        this.chunkX = chunkX;
    }

    /** Air is 0, and the kinds follow. */
    int blockAt(BlockPos at) {
        return switch (this) {
            case CHECKERBOARD -> Math.floorMod(at.x() + at.y() + at.z(), 2);
            case NOISE -> 1 + new SplittableRandom(at.x() << 40 ^ at.y() << 20 ^ at.z()).nextInt(KINDS);
            case PILLARS -> at.x() % 3 == 0 && at.z() % 3 == 0 ? 1 + Math.floorMod(at.x() + at.z(), 7) : 0;
        };
    }

    ChunkPos corner() {
        return new ChunkPos(chunkX, 5, 0);
    }

    List<ChunkPos> plot(int height) {
        return LongStream.range(0, (long) SIDE_CHUNKS * SIDE_CHUNKS * height)
                .mapToObj(i ->
                        corner().plus(i % SIDE_CHUNKS, i / SIDE_CHUNKS / SIDE_CHUNKS, i / SIDE_CHUNKS % SIDE_CHUNKS))
                .toList();
    }

    Size size(Stopwatch watch) {
        return watch.size((long) SIDE_CHUNKS * SIDE_CHUNKS, "chunks of " + this);
    }

    @Override
    public List<String> blocks() {
        return IntStream.rangeClosed(0, KINDS)
                .mapToObj(id -> id == 0 ? "air" : "bench:kind" + id)
                .toList();
    }

    @Override
    public int read(ChunkPos chunk, char[] voxels) {
        for (int i = 0; i < voxels.length; i++) {
            voxels[i] = (char) blockAt(chunk.block(i));
        }
        return Generator.FILLED;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
