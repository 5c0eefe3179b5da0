package dev.loam.server.terrain;

import static dev.loam.protocol.ChunkPos.SIZE;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Fold;
import dev.loam.protocol.Geometry;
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
    private final Geometry geometry;
    private final char air;

    /** @param voxel where it is, on the two axes along its wall */
    private record Door(long bits, int voxel) {
        int at(int axis) {
            return voxel / (axis == 0 ? 1 : axis == 1 ? ChunkPos.AREA : SIZE) % SIZE;
        }
    }

    Tunnels(long seed, Geometry geometry, Material.Ids ids) {
        this.seed = seed;
        this.geometry = geometry;
        air = ids.of(Material.AIR);
    }

    void dig(ChunkPos chunk, char[] voxels) {
        long junction = Hash.of(Hash.onFace(seed, chunk.face()), chunk.x(), chunk.y(), chunk.z());
        for (int axis = 0; axis < 3; axis++) {
            for (int side = 0; side < 2; side++) {
                Door door = door(chunk, axis, side);
                if (Hash.pick(door.bits, 3, 100) < (axis == 1 ? FLOOR_DOOR_PERCENT : WALL_DOOR_PERCENT)) {
                    join(door, axis, side * SIZE, junction, voxels);
                }
            }
        }
    }

    /** At a planet's edge the face with the lower number chooses the door, and the other turns it to fit. */
    private Door door(ChunkPos chunk, int axis, int side) {
        int dx = axis == 0 ? 2 * side - 1 : 0;
        int dz = axis == 2 ? 2 * side - 1 : 0;
        ChunkPos beside = chunk.plus(dx, 0, dz);
        Fold fold = geometry.homeward(beside);
        if (!fold.isNone() && fold.face() < chunk.face()) {
            long backX = -fold.turnX(dx, dz);
            Door theirs = door(fold.apply(beside), backX == 0 ? 2 : 0, backX - fold.turnZ(dx, dz) > 0 ? 1 : 0);
            return new Door(theirs.bits, fold.voxelBefore(theirs.voxel));
        }
        long bits = Hash.of(
                Hash.nth(Hash.onFace(seed, chunk.face()), axis),
                chunk.x() + (axis == 0 ? side : 0),
                chunk.y() + (axis == 1 ? side : 0),
                chunk.z() + (axis == 2 ? side : 0));
        return new Door(bits, ChunkPos.voxelIndex(inset(bits, 0), inset(bits, 1), inset(bits, 2)));
    }

    private void join(Door door, int doorAxis, int face, long junction, char[] voxels) {
        int[] at = new int[3];
        for (int step = 0; step <= STEPS; step++) {
            float along = (float) step / STEPS;
            for (int axis = 0; axis < 3; axis++) {
                float position = axis == doorAxis
                        ? Noise.lerp(face, inset(junction, axis), along)
                        : Noise.lerp(door.at(axis), inset(junction, axis), Noise.ramp(along, 0, 1));
                at[axis] = (int) (position + 0.5f);
            }
            BORES.get(Hash.pick(Hash.nth(door.bits, step), 0, BORES.size())).draw(voxels, at[0], at[1], at[2], air);
        }
    }

    private static int inset(long bits, int axis) {
        return INSET + Hash.pick(bits, axis, SIZE - 2 * INSET);
    }
}
