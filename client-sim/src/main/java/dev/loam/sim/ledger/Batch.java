package dev.loam.sim.ledger;

import dev.loam.client.BlockEdit;
import dev.loam.client.LocalWorld;
import dev.loam.protocol.BlockPos;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The changes of one edit, as rows of blocks along x. */
public final class Batch {
    private static final class Row {
        final BlockPos first;
        final int[] blocks;

        Row(BlockPos first, int[] blocks) {
            this.first = first;
            this.blocks = blocks;
        }
    }

    private final List<Row> rows;

    private Batch(List<Row> rows) {
        this.rows = List.copyOf(rows);
    }

    public static Batch of(List<BlockEdit> changes) {
        List<Row> rows = new ArrayList<>();
        for (int start = 0, end = 1; start < changes.size(); end++) {
            BlockPos first = changes.get(start).at();
            if (end == changes.size() || !changes.get(end).at().equals(first.plus(end - start, 0, 0))) {
                int[] blocks = new int[end - start];
                for (int i = 0; i < blocks.length; i++) {
                    blocks[i] = changes.get(start + i).block();
                }
                rows.add(new Row(first, blocks));
                start = end;
            }
        }
        return new Batch(rows);
    }

    /** Reads what {@link #toString} writes, split at spaces, or throws {@link IllegalArgumentException}. */
    static Batch parse(List<String> words) {
        List<Row> rows = new ArrayList<>();
        for (String word : words) {
            String[] sides = word.split("=", -1);
            if (sides.length != 2) {
                throw new IllegalArgumentException("a row is X,Y,Z=BLOCK,BLOCK,...");
            }
            int[] blocks = Arrays.stream(sides[1].split(",", -1))
                    .mapToInt(Integer::parseUnsignedInt)
                    .toArray();
            rows.add(new Row(parseBlock(sides[0]), blocks));
        }
        if (rows.isEmpty()) {
            throw new IllegalArgumentException("an edit has no changes");
        }
        return new Batch(rows);
    }

    static BlockPos parseBlock(String text) {
        String[] axes = text.split(",", -1);
        if (axes.length != 3 && !(axes.length == 4 && axes[3].matches("[0-5]"))) {
            throw new IllegalArgumentException("a place is X,Y,Z or X,Y,Z,FACE");
        }
        int face = axes.length == 3 ? 0 : Integer.parseInt(axes[3]);
        return new BlockPos(face, Long.parseLong(axes[0]), Long.parseLong(axes[1]), Long.parseLong(axes[2]));
    }

    static String format(BlockPos at) {
        return at.x() + "," + at.y() + "," + at.z() + (at.face() == 0 ? "" : "," + at.face());
    }

    public BlockPos first() {
        return rows.get(0).first;
    }

    public int size() {
        int size = 0;
        for (Row row : rows) {
            size += row.blocks.length;
        }
        return size;
    }

    /** How many of the changes the world shows, or -1 if it lacks one of their chunks. */
    public int countIn(LocalWorld world) {
        int shown = 0;
        for (Row row : rows) {
            for (int i = 0; i < row.blocks.length; i++) {
                int block = world.block(row.first.plus(i, 0, 0)).orElse(-1);
                if (block < 0) {
                    return -1;
                }
                shown += block == row.blocks[i] ? 1 : 0;
            }
        }
        return shown;
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (Row row : rows) {
            text.append(' ').append(format(row.first));
            for (int i = 0; i < row.blocks.length; i++) {
                text.append(i == 0 ? '=' : ',').append(row.blocks[i]);
            }
        }
        return text.substring(1);
    }
}
