package dev.loam.bench.jmh;

import dev.loam.bench.rig.Terrain;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.Voxels;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;

/** The time for one non-uniform chunk of hills. */
public class CodecBenchmark extends Defaults {
    private static final int CHUNKS = 256;
    private static final int SPACING_CHUNKS = 37;

    private final List<char[]> plain = samples();
    private final List<Voxels> encoded = plain.stream().map(VoxelCodec::encode).toList();
    private final char[] scratch = new char[ChunkPos.VOLUME];
    private int next;

    @Benchmark
    public Voxels encode() {
        return VoxelCodec.encode(plain.get(next++ % CHUNKS));
    }

    @Benchmark
    public char[] decode() {
        VoxelCodec.decode(encoded.get(next++ % CHUNKS), scratch);
        return scratch;
    }

    /** From far-apart columns, so that no one biome decides the figure. */
    private static List<char[]> samples() {
        Terrain hills = Terrain.generated("hills");
        return Stream.iterate(0L, x -> x + SPACING_CHUNKS)
                .flatMap(x -> IntStream.rangeClosed(Terrain.LOWEST_CHUNK, Terrain.HIGHEST_CHUNK)
                        .mapToObj(y -> hills.voxels(new ChunkPos(x, y, 0))))
                .filter(voxels -> VoxelCodec.encode(voxels).hasEncoded())
                .limit(CHUNKS)
                .toList();
    }
}
