package dev.loam.bench.cases;

import dev.loam.bench.rig.Tile;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Position;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Rows of places whose views never overlap, far enough apart to meet every kind of terrain. */
enum Places {
    WARM_UP(1),
    COLD(2),
    JOIN(3),
    WARM(4),
    MEMORY(5),
    FLY(6),
    BESIDE_TELEPORTER(7),
    HORIZON(8);

    static final int VIEW_BLOCKS = 256;

    /** About the height of the land, so that Loam's sphere holds the surface out to its edge. */
    private static final int HEIGHT = 48;

    private static final int SPACING_BLOCKS = 2048;
    private static final int ROW_SPACING_BLOCKS = 1 << 15;

    /** A view is 17 chunks across. */
    private static final int STORED_SPACING_CHUNKS = 18;

    private final long row;

    Places(long row) {
        this.row = row;
    }

    Position at(int index) {
        return inChunk((long) index * SPACING_BLOCKS / ChunkPos.SIZE, row * ROW_SPACING_BLOCKS / ChunkPos.SIZE);
    }

    /** The views that fit in the stored world. */
    static Position stored(Effort effort, int index) {
        int perSide = effort.tileCopies() * Tile.SIDE_CHUNKS / STORED_SPACING_CHUNKS;
        int x = index % perSide;
        int z = Objects.checkIndex(index / perSide, perSide);
        int margin = STORED_SPACING_CHUNKS / 2;
        return inChunk(margin + (long) x * STORED_SPACING_CHUNKS, margin + (long) z * STORED_SPACING_CHUNKS);
    }

    /** The places of one wave, when each wave takes the next {@code size} of a row. */
    static List<Position> wave(IntFunction<Position> places, int wave, int size) {
        return IntStream.range(wave * size, (wave + 1) * size).mapToObj(places).toList();
    }

    private static Position inChunk(long x, long z) {
        return Position.standingIn(new BlockPos(x * ChunkPos.SIZE + 15, HEIGHT, z * ChunkPos.SIZE + 15));
    }
}
