package dev.loam.server.terrain;

import static dev.loam.protocol.ChunkPos.SIZE;

import dev.loam.protocol.ChunkPos;
import java.util.List;

/**
 * Digs a network of winding tunnels. Some faces between chunks have a door, on which both chunks agree, and each chunk
 * joins its doors to a junction of its own. A tunnel meets a door head on, so it runs smoothly through the border.
 */
final class Tunnels {
    private static final int WALL_DOOR_PERCENT = 36;
    private static final int FLOOR_DOOR_PERCENT = 16;
    private static final int STEPS = 10;

    /** Doors and junctions keep this far from a chunk's edges, so that no tunnel grazes a face without a door. */
    private static final int INSET = 5;

    private static final List<Shape> BORES = Lumps.variants(3, 2, 2.7f, 1.1f);

    private final long seed;
    private final char air;

    Tunnels(long seed, Material.Ids ids) {
        this.seed = seed;
        air = ids.of(Material.AIR);
    }

    void dig(ChunkPos chunk, char[] voxels) {
        long junction = Hash.of(seed, chunk.x(), chunk.y(), chunk.z());
        for (int axis = 0; axis < 3; axis++) {
            for (int side = 0; side < 2; side++) {
                long door = Hash.of(
                        Hash.nth(seed, axis),
                        chunk.x() + (axis == 0 ? side : 0),
                        chunk.y() + (axis == 1 ? side : 0),
                        chunk.z() + (axis == 2 ? side : 0));
                if (Hash.pick(door, 3, 100) < (axis == 1 ? FLOOR_DOOR_PERCENT : WALL_DOOR_PERCENT)) {
                    join(door, axis, side * SIZE, junction, voxels);
                }
            }
        }
    }

    private void join(long door, int doorAxis, int face, long junction, char[] voxels) {
        int[] at = new int[3];
        for (int step = 0; step <= STEPS; step++) {
            float along = (float) step / STEPS;
            for (int axis = 0; axis < 3; axis++) {
                float position = axis == doorAxis
                        ? Noise.lerp(face, inset(junction, axis), along)
                        : Noise.lerp(inset(door, axis), inset(junction, axis), Noise.ramp(along, 0, 1));
                at[axis] = (int) (position + 0.5f);
            }
            BORES.get(Hash.pick(Hash.nth(door, step), 0, BORES.size())).draw(voxels, at[0], at[1], at[2], air);
        }
    }

    private static int inset(long bits, int axis) {
        return INSET + Hash.pick(bits, axis, SIZE - 2 * INSET);
    }
}
