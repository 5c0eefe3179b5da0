package dev.loam.server.world.game;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.server.api.Generator;
import dev.loam.server.storage.ChunkSource;
import java.util.Objects;

/** A module's generator, whose faults fail one load and never put an unknown block into the world. Thread-safe. */
final class GuardedGenerator implements Generator {
    private final String module;
    private final Generator generator;
    private final int blockKinds;
    private final int version;
    private final BlockPos spawn;

    GuardedGenerator(String module, Generator generator, int blockKinds) {
        this.module = module;
        this.generator = generator;
        this.blockKinds = blockKinds;
        version = generator.version();
        spawn = Objects.requireNonNull(generator.spawn());
    }

    @Override
    public int version() {
        return version;
    }

    @Override
    public BlockPos spawn() {
        return spawn;
    }

    @Override
    public int generate(ChunkPos chunk, char[] voxels) {
        return guard(chunk, voxels);
    }

    @Override
    public int generateTile(ChunkPos tile, char[] voxels) {
        return guard(tile, voxels);
    }

    private int guard(ChunkPos chunk, char[] voxels) {
        try {
            int uniform =
                    chunk.level() == 0 ? generator.generate(chunk, voxels) : generator.generateTile(chunk, voxels);
            if (uniform == CANNOT_SCALE && chunk.level() > 0) {
                return uniform;
            }
            int highest = uniform;
            for (int i = 0; uniform == FILLED && i < voxels.length; i++) {
                highest = Math.max(highest, voxels[i]);
            }
            if (highest < 0 || highest >= blockKinds) {
                throw new IllegalArgumentException("no block has the id " + highest);
            }
            return uniform;
        } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
            throw new ChunkSource.GeneratorException("the generator of module " + module + " failed: " + e, e);
        }
    }
}
