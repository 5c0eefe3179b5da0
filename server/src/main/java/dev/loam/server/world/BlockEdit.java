package dev.loam.server.world;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Changes;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.v1.BlockChange;
import dev.loam.protocol.v1.Edit;
import dev.loam.server.world.game.Game;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Block changes that happen together or not at all, packed by chunk. One thread fills it, then gives it away. */
public final class BlockEdit {
    private final Map<ChunkPos, Part> parts = new LinkedHashMap<>();
    private int size;
    private long highestBlock;

    /** Both lists are packed as {@link Changes} does it. */
    record Part(ChunkPos chunk, IntList changes, IntList expectations) implements Game.EditPart {}

    /** Throws {@link dev.loam.protocol.ProtocolException} for an illegal address. */
    public static BlockEdit from(Edit message) {
        BlockEdit edit = new BlockEdit();
        for (BlockChange change : message.getChangesList()) {
            BlockPos at = BlockPos.from(change.getAt());
            edit.set(at, change.getBlock());
            if (change.hasExpected()) {
                edit.expect(at, change.getExpected());
            }
        }
        return edit;
    }

    public void set(BlockPos at, int block) {
        partAt(at).changes.add(pack(at, block));
        size++;
    }

    /** The number of changes. */
    public int size() {
        return size;
    }

    long highestBlock() {
        return highestBlock;
    }

    Set<ChunkPos> chunks() {
        return parts.keySet();
    }

    Collection<Part> parts() {
        return parts.values();
    }

    private void expect(BlockPos at, int block) {
        partAt(at).expectations.add(pack(at, block));
    }

    private Part partAt(BlockPos at) {
        return parts.computeIfAbsent(at.chunk(), chunk -> new Part(chunk, new IntArrayList(), new IntArrayList()));
    }

    /** An id too big to pack is cut short here, and gets the edit refused by way of {@link #highestBlock}. */
    private int pack(BlockPos at, int block) {
        highestBlock = Math.max(highestBlock, Integer.toUnsignedLong(block));
        return Changes.pack(at.voxelIndex(), (char) block);
    }
}
