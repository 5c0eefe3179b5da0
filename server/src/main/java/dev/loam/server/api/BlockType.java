package dev.loam.server.api;

import dev.loam.protocol.BlockPos;
import java.util.function.BiConsumer;

/** How one kind of block behaves. It can be changed only during {@link GameModule#setUp}. */
public interface BlockType {
    /** What the block does when its scheduled update comes due. */
    BlockType onUpdate(BiConsumer<GameWorld, BlockPos> callback);

    /** Schedules an update this many ticks after the block, or one of the six that touch it, changes. */
    BlockType wakesAfter(int ticks);

    /** Runs after the edit or callback that put the block there. Generated and imported blocks were never placed. */
    BlockType onPlaced(BiConsumer<GameWorld, BlockPos> callback);

    /** Runs after the edit or callback that replaced the block. Its data, update and connections are gone by then. */
    BlockType onRemoved(BiConsumer<GameWorld, BlockPos> callback);

    /** What happens when this block's update reaches into a chunk that is not active. The default is to defer. */
    BlockType atBorder(BorderPolicy policy);

    /** Runs when an update that was deferred to this block is delivered. */
    BlockType onDelivered(BiConsumer<GameWorld, BlockPos> callback);
}
