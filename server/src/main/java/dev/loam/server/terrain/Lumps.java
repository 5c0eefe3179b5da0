package dev.loam.server.terrain;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Makes irregular rounded shapes, each the union of a few balls. */
final class Lumps {
    private static final int VARIANTS = 16;

    private Lumps() {}

    /** Lumps that stay within {@code reach} of their anchor, and are {@code flattening} times wider than high. */
    static List<Shape> variants(int reach, int balls, float ballRadius, float flattening) {
        return IntStream.range(0, VARIANTS)
                .mapToObj(i -> lump(Hash.of(i, reach, balls), reach, balls, ballRadius, flattening))
                .toList();
    }

    private static Shape lump(long seed, int reach, int count, float ballRadius, float flattening) {
        List<Ball> balls = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            long bits = Hash.nth(seed, i);
            float radius = ballRadius * (1 + 0.25f * signed(bits, 0));
            float play = reach + 0.5f - radius;
            balls.add(new Ball(play * signed(bits, 1), play * signed(bits, 2), play * signed(bits, 3), radius));
        }
        int height = (int) ((reach + 0.5f) / flattening);
        return new Shape(reach, -height, height, (x, y, z) -> anyContains(balls, x, y * flattening, z));
    }

    private static boolean anyContains(List<Ball> balls, float x, float y, float z) {
        for (Ball ball : balls) {
            if (ball.contains(x, y, z)) {
                return true;
            }
        }
        return false;
    }

    private static float signed(long bits, int whichByte) {
        return Hash.pick(bits, whichByte, 256) / 127.5f - 1;
    }

    private record Ball(float x, float y, float z, float radius) {
        boolean contains(float px, float py, float pz) {
            return (px - x) * (px - x) + (py - y) * (py - y) + (pz - z) * (pz - z) < radius * radius;
        }
    }
}
