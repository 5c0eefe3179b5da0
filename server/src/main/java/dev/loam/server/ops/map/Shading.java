package dev.loam.server.ops.map;

import java.nio.ByteBuffer;

/** Turns a surface into a picture: lit from the north-west, paler with height, and bluer with the depth of water. */
final class Shading {
    private static final int SHALLOW = 0x4FB3D1;
    private static final int DEEP = 0x173F7A;
    private static final int SUNLIGHT = 0xFFF8E0;
    private static final int SHADOW = 0x101C30;

    private Shading() {}

    /** Red, green, blue and alpha for each pixel, row by row. Where there is nothing, all four are 0. */
    static byte[] paint(Tile tile, Surface surface) {
        int side = tile.pixelsAcross();
        ByteBuffer rgba = ByteBuffer.allocate(side * side * Integer.BYTES);
        for (int pixel = 0; pixel < side * side; pixel++) {
            int depth = surface.waterDepths[pixel];
            if (surface.colours[pixel] == Palette.CLEAR && depth == 0) {
                rgba.putInt(0);
                continue;
            }
            int rise = rise(surface, pixel, 1, pixel % side) + rise(surface, pixel, side, pixel / side);
            double light = 0.42 * Math.tanh(rise / (3 * Math.pow(tile.blocksPerPixel(), 0.8)))
                    + 0.16 * Math.tanh(surface.heights[pixel] / 160.0);
            int ground = light > 0
                    ? mix(surface.colours[pixel], SUNLIGHT, 0.6 * light)
                    : mix(surface.colours[pixel], SHADOW, -1.2 * light);
            rgba.putInt((depth == 0 ? ground : underWater(ground, depth)) << Byte.SIZE | 0xFF);
        }
        return rgba.array();
    }

    /** From the pixel before, along one axis. The first has none in this tile, and borrows the next one's rise. */
    private static int rise(Surface surface, int pixel, int step, int placeOnAxis) {
        int to = placeOnAxis == 0 ? pixel + step : pixel;
        boolean bothGround = surface.colours[to] != Palette.CLEAR && surface.colours[to - step] != Palette.CLEAR;
        return bothGround ? surface.heights[to] - surface.heights[to - step] : 0;
    }

    private static int underWater(int ground, int depth) {
        double deep = Math.sqrt((double) depth / Surface.MAX_DEPTH);
        return mix(ground, mix(SHALLOW, DEEP, deep), Math.min(1, 0.55 + 0.6 * deep));
    }

    private static int mix(int from, int to, double share) {
        int mixed = 0;
        for (int shift = 0; shift < 24; shift += Byte.SIZE) {
            int start = from >> shift & 0xFF;
            mixed |= (int) (start + share * ((to >> shift & 0xFF) - start)) << shift;
        }
        return mixed;
    }
}
