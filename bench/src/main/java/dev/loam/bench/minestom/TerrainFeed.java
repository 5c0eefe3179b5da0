package dev.loam.bench.minestom;

import dev.loam.bench.rig.Section;
import dev.loam.bench.rig.Terrain;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.server.api.Generator;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.ChunkLoader;
import net.minestom.server.instance.DynamicChunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.palette.Palette;

/**
 * Feeds Minestom from Loam's terrain. A column of Loam's covers four of Minestom's, so all four are made together and
 * wait here until they are asked for. Any thread may call.
 */
final class TerrainFeed implements ChunkLoader {
    private static final int QUARTERS = 4;
    private static final int ALL_TAKEN = (1 << QUARTERS) - 1;

    /** Each bit of {@code taken} stands for a quarter that Minestom has. */
    private record Made(CompletableFuture<Chunk[]> quarters, AtomicInteger taken) {}

    /** Minestom loads each column on a new virtual thread, where scratch space kept by thread would be made anew. */
    private final Executor workers = Executors.newFixedThreadPool(
            Runtime.getRuntime().availableProcessors(),
            Thread.ofPlatform().daemon().name("feed-", 0).factory());

    private final Map<ColumnPos, Made> waiting = new ConcurrentHashMap<>();
    private final Terrain terrain;
    private final int[] states;

    @SuppressWarnings("ThreadLocalUsage") // A process has one feed.
    private final ThreadLocal<SectionPacker> packers;

    private static final ThreadLocal<char[]> VOXELS = ThreadLocal.withInitial(() -> new char[ChunkPos.VOLUME]);

    TerrainFeed(Terrain terrain) {
        this.terrain = terrain;
        states = SectionPacker.states(terrain.blocks().size());
        packers = ThreadLocal.withInitial(() -> new SectionPacker(states));
    }

    @Override
    public Chunk loadChunk(Instance instance, int x, int z) {
        ColumnPos column = new ColumnPos(x >> 1, z >> 1);
        int quarter = (z & 1) << 1 | (x & 1);
        while (true) {
            Made made = waiting.computeIfAbsent(
                    column,
                    _ -> new Made(
                            CompletableFuture.supplyAsync(() -> make(instance, column), workers), new AtomicInteger()));
            int before = made.taken.getAndUpdate(taken -> taken | 1 << quarter);
            boolean isNew = (before & 1 << quarter) == 0;
            if (!isNew || (before | 1 << quarter) == ALL_TAKEN) {
                waiting.remove(column, made);
            }
            if (isNew) {
                return made.quarters.join()[quarter];
            }
        }
    }

    @Override
    public boolean supportsParallelLoading() {
        return true;
    }

    @Override
    public void saveChunk(Chunk chunk) {
        throw new UnsupportedOperationException("generated terrain is never saved");
    }

    /** Drops the quarters that lie just outside a view that has gone. */
    void forget(Predicate<ColumnPos> unwanted) {
        waiting.keySet().removeIf(unwanted);
    }

    private Chunk[] make(Instance instance, ColumnPos column) {
        Chunk[] quarters = new Chunk[QUARTERS];
        for (int quarter = 0; quarter < QUARTERS; quarter++) {
            quarters[quarter] = new DynamicChunk(
                    instance, 2 * (int) column.x() + (quarter & 1), 2 * (int) column.z() + (quarter >> 1));
        }
        char[] voxels = VOXELS.get();
        SectionPacker packer = packers.get();
        for (int y = Terrain.LOWEST_CHUNK; y <= Terrain.HIGHEST_CHUNK; y++) {
            int uniform = terrain.read(column.chunk(y), voxels);
            for (int octant = 0; octant < Section.PER_CHUNK; octant++) {
                Palette palette = quarters[octant % QUARTERS]
                        .getSection(2 * y + octant / QUARTERS)
                        .blockPalette();
                if (uniform == Generator.FILLED) {
                    packer.pack(voxels, Section.firstVoxel(octant), palette);
                } else {
                    palette.fill(states[uniform]);
                }
            }
        }
        return quarters;
    }
}
