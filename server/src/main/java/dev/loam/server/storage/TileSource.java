package dev.loam.server.storage;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.Voxels;
import dev.loam.server.api.Generator;
import dev.loam.server.storage.format.StoredWorld;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets tiles of far terrain: the generator's, with any stored patch laid over them. Thread-safe. */
public final class TileSource {
    private static final Logger LOG = LoggerFactory.getLogger(TileSource.class);
    private static final ThreadLocal<char[]> SCRATCH = ThreadLocal.withInitial(() -> new char[ChunkPos.VOLUME]);

    private final WorldRecords records;
    private final Patches patches;
    private final Generator generator;
    private final TileSampler sampler;
    private final int minY;
    private final int maxY;
    private final AtomicBoolean faultLogged = new AtomicBoolean();
    private volatile boolean sampling;

    TileSource(WorldRecords records, Generator generator, StoredWorld world) {
        this.records = records;
        this.generator = generator;
        minY = world.getMinY();
        maxY = world.getMaxY();
        patches = new Patches(records);
        sampler = new TileSampler(this::generate, minY >> ChunkPos.SHIFT, maxY >> ChunkPos.SHIFT);
    }

    /** Whether the generator has been found unable to scale, which makes a tile cost as much as many chunks. */
    public boolean isSampling() {
        return sampling;
    }

    /** One result for each tile, in order. */
    public List<ChunkSource.Result> load(List<ChunkPos> tiles) {
        List<Read<Voxels>> reads = records.readPatches(tiles);
        List<ChunkSource.Result> results = new ArrayList<>(tiles.size());
        for (int i = 0; i < tiles.size(); i++) {
            ChunkPos tile = tiles.get(i);
            try {
                Snapshot snapshot = new Snapshot(tile, 0, make(tile, reads.get(i)));
                results.add(new ChunkSource.Loaded(snapshot, !(reads.get(i) instanceof Read.Absent)));
            } catch (StorageException e) {
                results.add(new ChunkSource.Failed(String.valueOf(e.getMessage())));
            }
        }
        return results;
    }

    private Voxels make(ChunkPos tile, Read<Voxels> patch) throws StorageException {
        char[] voxels = SCRATCH.get();
        int uniform = generate(tile, voxels);
        if (uniform == Generator.CANNOT_SCALE) {
            sampling = true;
            sampler.fill(tile, voxels);
        }
        int from = layerOf(tile, minY) * ChunkPos.AREA;
        int to = layerOf(tile, maxY + 1) * ChunkPos.AREA;
        boolean untouched = patch instanceof Read.Absent;
        if (uniform >= 0) {
            if (untouched && (uniform == 0 || to - from == ChunkPos.VOLUME)) {
                return VoxelCodec.uniform(uniform);
            }
            Arrays.fill(voxels, (char) uniform);
        }
        Arrays.fill(voxels, 0, from, (char) 0);
        Arrays.fill(voxels, to, ChunkPos.VOLUME, (char) 0);
        return untouched ? VoxelCodec.encode(voxels) : Patches.apply(patches.open(tile, patch), voxels);
    }

    /** What a game's generator fails at is air from afar. To try it for ever would hold up all coarser levels. */
    private int generate(ChunkPos at, char[] voxels) {
        try {
            return at.level() == 0 ? generator.generate(at, voxels) : generator.generateTile(at, voxels);
        } catch (ChunkSource.GeneratorException e) {
            if (!faultLogged.getAndSet(true)) {
                LOG.error("Far terrain shows air for {}, and for any more like it: {}", at, e.getMessage());
            }
            return 0;
        }
    }

    /** How many of a tile's layers lie below a height. */
    private static int layerOf(ChunkPos tile, int y) {
        return (int) Math.max(0, Math.min(ChunkPos.SIZE, (y - tile.origin().y()) >> tile.level()));
    }
}
