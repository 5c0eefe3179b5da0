package dev.loam.server.stream;

import dev.loam.server.world.Neighbourhood;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;

/**
 * Finds the players nearest to one. It starts from the radius that held about enough of them last time, so it usually
 * takes one pass over a few cells and no sorting. One loop's scratch space.
 */
final class NearestPlayers {
    /** The 32 that are promised, and the player in the middle. */
    private static final int AT_LEAST = 33;

    private static final int AIM = 38;
    private static final int AT_MOST = 48;

    /** Players this close together are equally near, and any of them will do. */
    private static final float SAME_PLACE_BLOCKS = 1 / 64f;

    private long[] found = new long[0];
    private int count;

    /** Returns the radius to start from next time. */
    float search(Neighbourhood around, int self, float startRadius, float maxRadius) {
        int copies = around.hasRepeats() ? 2 : 1;
        int aim = AIM * copies;
        int atMost = AT_MOST * copies;
        found = LongArrays.grow(found, around.size() + 1, 0);
        float radius = Math.min(startRadius, maxRadius);
        while (true) {
            count = around.grid().within(self, radius, radius <= SAME_PLACE_BLOCKS ? atMost : Integer.MAX_VALUE, found);
            if (count >= AT_LEAST * copies || radius >= maxRadius) {
                break;
            }
            radius = Math.min(maxRadius, Math.max(radius, 1) * 1.2f * (float) Math.sqrt((double) aim / count));
        }
        if (count > atMost) {
            Arrays.sort(found, 0, count);
            count = aim;
            radius = (float) Math.sqrt(Float.intBitsToFloat((int) (found[count - 1] >>> Integer.SIZE)));
        }
        return Math.max(SAME_PLACE_BLOCKS, radius * (float) Math.sqrt((double) aim / count));
    }

    int count() {
        return count;
    }

    /** The grid index of one who was found. They come in no order. */
    int index(int i) {
        return (int) found[i];
    }
}
