package dev.loam.server.ops.map;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Fold;
import dev.loam.server.ops.ApiException;
import dev.loam.server.storage.ChunkSource;
import dev.loam.server.world.Atlas;
import dev.loam.server.world.PublishedChunk;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * What is seen from above at each pixel of a tile. It reads down from the sky, a layer of chunks at a time, and leaves
 * each column as soon as all of its pixels have met the ground. Owned by the thread that paints.
 */
final class Surface {
    /** The ground under this much water cannot be seen. */
    static final int MAX_DEPTH = 40;

    /** Each pixel's colour from the {@link Palette}, or {@link Palette#CLEAR} where there is no ground. */
    final int[] colours;

    final int[] heights;
    final int[] waterDepths;

    private final Tile tile;
    private final Palette palette;

    /** A column that still has pixels to settle, how the sheet turns it, and the first of all its pixels. */
    private record Open(ColumnPos column, Fold fold, int firstPixel) {}

    Surface(Tile tile, Palette palette) {
        this.tile = tile;
        this.palette = palette;
        colours = new int[tile.pixelsAcross() * tile.pixelsAcross()];
        heights = new int[colours.length];
        waterDepths = new int[colours.length];
    }

    /** Takes each chunk from memory, else from the store, else from the generator. Leaves out what is off the sheet. */
    void read(Atlas atlas, Survey survey, Sheet sheet, List<ColumnPos> columns) throws InterruptedException {
        List<Open> open = shown(sheet, columns);
        for (int y = atlas.heights().maxChunkY(); y >= atlas.heights().minChunkY() && !open.isEmpty(); y--) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            open = readLayer(atlas.source(), survey, open, y);
        }
    }

    private List<Open> shown(Sheet sheet, List<ColumnPos> columns) {
        int across = tile.columnsAcross();
        List<Open> open = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            ColumnPos column = columns.get(i);
            if (sheet.shows(column)) {
                open.add(new Open(
                        sheet.geometry().wrap(column),
                        sheet.fold(column),
                        (i / across * tile.pixelsAcross() + i % across) * pixelsPerColumn()));
            }
        }
        return open;
    }

    /** Returns the columns that are still open below this layer. */
    private List<Open> readLayer(ChunkSource source, Survey survey, List<Open> open, int chunkY) {
        List<Open> deeper = new ArrayList<>();
        List<Open> absent = new ArrayList<>();
        for (Open column : open) {
            PublishedChunk chunk = survey.chunk(column.column.chunk(chunkY));
            if (chunk == null) {
                absent.add(column);
            } else if (descend(column, chunkY, chunk)) {
                deeper.add(column);
            }
        }
        List<ChunkSource.Result> results =
                source.load(absent.stream().map(it -> it.column.chunk(chunkY)).toList());
        for (int i = 0; i < absent.size(); i++) {
            if (descend(absent.get(i), chunkY, published(results.get(i)))) {
                deeper.add(absent.get(i));
            }
        }
        return deeper;
    }

    private static PublishedChunk published(ChunkSource.Result result) {
        if (result instanceof ChunkSource.Failed failed) {
            throw ApiException.unavailable("cannot read the terrain: " + failed.cause());
        }
        return result instanceof ChunkSource.Loaded loaded
                ? PublishedChunk.of(loaded.snapshot())
                : new PublishedChunk.Unavailable();
    }

    /** Takes a column's pixels down through one chunk, and returns whether any came out below. */
    private boolean descend(Open column, int chunkY, PublishedChunk chunk) {
        IntUnaryOperator colourAt;
        if (chunk instanceof PublishedChunk.Encoded encoded) {
            char[] voxels = encoded.expand();
            colourAt = voxel -> palette.colour(voxels[voxel]);
        } else {
            int colour = chunk instanceof PublishedChunk.Uniform it ? palette.colour(it.block()) : Palette.DAMAGED;
            if (colour == Palette.CLEAR) {
                return true;
            }
            colourAt = voxel -> colour;
        }
        int step = ChunkPos.SIZE / pixelsPerColumn();
        boolean through = false;
        for (int z = 0; z < pixelsPerColumn(); z++) {
            for (int x = 0; x < pixelsPerColumn(); x++) {
                int pixel = column.firstPixel + z * tile.pixelsAcross() + x;
                int floor = column.fold.applyToVoxel(ChunkPos.voxelIndex(x * step, 0, z * step));
                for (int y = ChunkPos.SIZE - 1; y >= 0 && colours[pixel] == Palette.CLEAR; y--) {
                    meet(pixel, chunkY * ChunkPos.SIZE + y, colourAt.applyAsInt(floor + y * ChunkPos.AREA));
                }
                through |= colours[pixel] == Palette.CLEAR;
            }
        }
        return through;
    }

    private void meet(int pixel, int y, int colour) {
        if (colour != Palette.CLEAR && (colour != Palette.WATER || ++waterDepths[pixel] == MAX_DEPTH)) {
            colours[pixel] = colour;
            heights[pixel] = y;
        }
    }

    private int pixelsPerColumn() {
        return tile.pixelsAcross() / tile.columnsAcross();
    }
}
