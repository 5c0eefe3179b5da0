package dev.loam.server.terrain;

import static dev.loam.protocol.ChunkPos.SIZE;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Geometry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Scatters pockets, ore veins and caverns through the rock. Each belongs to the chunk that holds the lowest corner of
 * its box, so a chunk draws its own and those of the seven neighbours on its low sides. One that a
 * planet's edge would cut is left out.
 */
final class Deposits {
    /** Each chunk at or below {@code highestChunkY} has {@code tries} chances of {@code percent} to hold one. */
    private record Kind(Material material, int tries, int percent, int highestChunkY, int reach, List<Shape> shapes) {
        static Kind pocket(Material material, int tries, int percent, int highestChunkY, int reach) {
            return new Kind(
                    material,
                    tries,
                    percent,
                    highestChunkY,
                    reach,
                    Lumps.variants(reach, reach + 2, 0.4f * reach + 0.6f, 1.5f));
        }

        static Kind vein(Material material, int count, int highestChunkY, int reach) {
            return new Kind(material, count, 100, highestChunkY, reach, Lumps.variants(reach, 2 * reach, 1.15f, 1));
        }
    }

    private static final int ANY_HEIGHT = Integer.MAX_VALUE;

    /** Later kinds are drawn over earlier ones. */
    private static final List<Kind> KINDS = List.of(
            Kind.pocket(Material.GRANITE, 1, 90, ANY_HEIGHT, 8),
            Kind.pocket(Material.GRAVEL, 3, 70, ANY_HEIGHT, 4),
            Kind.vein(Material.COAL_ORE, 14, ANY_HEIGHT, 2),
            Kind.vein(Material.IRON_ORE, 16, ANY_HEIGHT, 1),
            Kind.vein(Material.GOLD_ORE, 4, -2, 1),
            Kind.pocket(Material.AIR, 1, 22, -2, 14));

    private final long seed;
    private final Geometry geometry;
    private final Material.Ids ids;

    Deposits(long seed, Geometry geometry, Material.Ids ids) {
        this.seed = seed;
        this.geometry = geometry;
        this.ids = ids;
    }

    void draw(ChunkPos chunk, char[] voxels) {
        BlockPos atEdge = geometry.around(chunk, 1).size() > 1 ? chunk.origin() : null;
        for (int k = 0; k < KINDS.size(); k++) {
            Kind kind = KINDS.get(k);
            long kindSeed = Hash.nth(Hash.onFace(seed, chunk.face()), k);
            // Owners come in the order of their coordinates, so overlaps come out alike on both sides of a border.
            for (int owner = 0; owner < 8; owner++) {
                int dx = (owner & 1) - 1;
                int dy = ((owner >> 1) & 1) - 1;
                int dz = (owner >> 2) - 1;
                if (chunk.y() + dy <= kind.highestChunkY) {
                    long ownerSeed = Hash.of(kindSeed, chunk.x() + dx, chunk.y() + dy, chunk.z() + dz);
                    scatter(kind, ownerSeed, dx * SIZE, dy * SIZE, dz * SIZE, atEdge, voxels);
                }
            }
        }
    }

    /** {@code atEdge} is the chunk's origin, if it is at an edge. */
    private void scatter(
            Kind kind, long ownerSeed, int ownerX, int ownerY, int ownerZ, @Nullable BlockPos atEdge, char[] voxels) {
        int reach = kind.reach;
        for (int i = 0; i < kind.tries; i++) {
            long bits = Hash.nth(ownerSeed, i);
            int x = ownerX + Hash.pick(bits, 0, SIZE) + reach;
            int y = ownerY + Hash.pick(bits, 1, SIZE) + reach;
            int z = ownerZ + Hash.pick(bits, 2, SIZE) + reach;
            if (((x + reach) | (y + reach) | (z + reach)) >= 0
                    && Hash.pick(bits, 3, 100) < kind.percent
                    && (atEdge == null || fits(atEdge.plus(x, 0, z), reach))) {
                Shape shape = kind.shapes.get(Hash.pick(bits, 4, kind.shapes.size()));
                shape.draw(voxels, x, y, z, ids.of(kind.material));
            }
        }
    }

    private boolean fits(BlockPos middle, int reach) {
        return geometry.contains(middle.plus(-reach, 0, -reach)) && geometry.contains(middle.plus(reach, 0, reach));
    }
}
