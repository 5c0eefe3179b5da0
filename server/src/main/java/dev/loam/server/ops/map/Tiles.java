package dev.loam.server.ops.map;

import dev.loam.server.world.World;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.GZIPOutputStream;

/** Pictures of the terrain of all worlds, from one cache and one lane. Close it before the store. Thread-safe. */
public final class Tiles implements AutoCloseable {
    private static final long CACHE_BYTES = 8 << 20;

    private final TileCache cache = new TileCache(CACHE_BYTES);
    private final PaintLane lane = new PaintLane();
    /** By the blocks' names, to which a world may have added when it comes back from another server. */
    private final Map<List<String>, Palette> palettes = new ConcurrentHashMap<>();

    /** The pixels as {@link Shading#paint} gives them, gzipped, and no older than this version. Blocks. */
    byte[] get(World world, Tile tile, long version) {
        TileCache.Key key = new TileCache.Key(world.name(), tile, version);
        byte[] picture = cache.get(key);
        if (picture == null) {
            Survey survey = new Survey(
                    world.atlas(),
                    Sheet.of(world).wrap(tile.columns(world.admin().info())));
            picture = lane.run(() -> paint(world, tile, survey));
            cache.put(key, picture);
        }
        return picture;
    }

    @Override
    public void close() {
        lane.close();
    }

    private byte[] paint(World world, Tile tile, Survey survey) throws InterruptedException, IOException {
        Palette palette = palettes.computeIfAbsent(world.admin().info().getBlocksList(), Palette::new);
        Surface surface = new Surface(tile, palette);
        surface.read(
                world.atlas(),
                survey,
                Sheet.of(world),
                tile.columns(world.admin().info()));
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(Shading.paint(tile, surface));
        }
        return zipped.toByteArray();
    }
}
