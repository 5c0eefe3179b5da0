package dev.loam.bench.rig;

import dev.loam.protocol.ChunkPos;
import dev.loam.server.api.Generator;
import dev.loam.server.terrain.Generators;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The voxels that both servers are to deliver. Air is block 0. Any thread may call. */
public interface Terrain {
    long SEED = 42;

    /** Minecraft's height range, which Loam is set to match. */
    int MIN_Y = -64;

    int MAX_Y = 319;
    int LOWEST_CHUNK = MIN_Y >> ChunkPos.SHIFT;
    int HIGHEST_CHUNK = MAX_Y >> ChunkPos.SHIFT;

    /** One of Loam's generators. */
    record Generated(Generator generator, List<String> blocks) implements Terrain {
        @Override
        public int read(ChunkPos chunk, char[] voxels) {
            return generator.generate(chunk, voxels);
        }
    }

    static Terrain generated(String generatorName) {
        List<String> blocks = new ArrayList<>(List.of("air"));
        Generator generator = Generators.create(generatorName, SEED, name -> {
            if (!blocks.contains(name)) {
                blocks.add(name);
            }
            return blocks.indexOf(name);
        });
        return new Generated(generator, List.copyOf(blocks));
    }

    /** Each block's name, at the index of its id. */
    List<String> blocks();

    /** As {@link Generator#generate}. */
    int read(ChunkPos chunk, char[] voxels);

    default char[] voxels(ChunkPos chunk) {
        char[] voxels = new char[ChunkPos.VOLUME];
        int uniform = read(chunk, voxels);
        if (uniform != Generator.FILLED) {
            Arrays.fill(voxels, (char) uniform);
        }
        return voxels;
    }

    default List<Section> sections(ChunkPos chunk) {
        return Section.of(chunk, voxels(chunk));
    }
}
