package dev.loam.bench.minestom;

import dev.loam.bench.rig.Tile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.MinecraftServer;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.anvil.AnvilLoader;
import net.minestom.server.instance.heightmap.Heightmap;
import net.minestom.server.tag.Tag;
import net.minestom.server.world.DimensionType;

/** Has Minestom save a {@link Tile} as an Anvil world. Arguments: terrain, blocks, world, copies on a side. */
public final class AnvilWriter {
    private static final int REGION_COLUMNS = 2 * Tile.SIDE_CHUNKS;

    private AnvilWriter() {}

    public static void main(String[] arguments) throws IOException {
        MinecraftServer.init();
        Instance instance = MinecraftServer.getInstanceManager().createInstanceContainer();
        TerrainFeed feed = new TerrainFeed(Tile.read(Path.of(arguments[0]), Path.of(arguments[1])));
        Path world = Path.of(arguments[2]);
        int copies = Integer.parseInt(arguments[3]);
        AnvilLoader anvil = anvil(world);
        IntStream.range(0, REGION_COLUMNS * REGION_COLUMNS)
                .mapToObj(i -> withHeightmaps(feed.loadChunk(instance, i % REGION_COLUMNS, i / REGION_COLUMNS)))
                .forEach(anvil::saveChunk);

        // Minestom takes a column's address from its place in a region, so a copy of the file is a copy of the tile.
        Path first = world.resolve("dimensions/minecraft/overworld/region/r.0.0.mca");
        for (int copy = 1; copy < copies * copies; copy++) {
            Files.copy(first, first.resolveSibling("r." + copy / copies + "." + copy % copies + ".mca"));
        }
        System.exit(0);
    }

    static AnvilLoader anvil(Path world) {
        return new AnvilLoader(world, DimensionType.OVERWORLD.key());
    }

    /** Minestom saves no heightmaps by itself, but it reads them, and then need not work them out on each load. */
    private static Chunk withHeightmaps(Chunk column) {
        CompoundBinaryTag.Builder heightmaps = CompoundBinaryTag.builder();
        for (Heightmap heightmap : List.of(column.motionBlockingHeightmap(), column.worldSurfaceHeightmap())) {
            heightmap.refresh(Heightmap.getHighestBlockSection(column));
            heightmaps.putLongArray(heightmap.type().name(), heightmap.getNBT());
        }
        column.setTag(Tag.NBT("Heightmaps"), heightmaps.build());
        return column;
    }
}
