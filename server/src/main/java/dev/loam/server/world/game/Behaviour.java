package dev.loam.server.world.game;

import dev.loam.protocol.BlockPos;
import dev.loam.server.api.BlockType;
import dev.loam.server.api.BorderPolicy;
import dev.loam.server.api.GameWorld;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What a module has said of one kind of block. Set up once, and then only read. */
final class Behaviour implements BlockType {
    final String module;
    private final Runnable requireOpen;

    @Nullable
    BiConsumer<GameWorld, BlockPos> update;

    @Nullable
    BiConsumer<GameWorld, BlockPos> placed;

    @Nullable
    BiConsumer<GameWorld, BlockPos> removed;

    @Nullable
    BiConsumer<GameWorld, BlockPos> delivered;

    /** 0 if it does not wake. */
    int wakeTicks;

    BorderPolicy policy = BorderPolicy.DEFER;

    Behaviour(String module, Runnable requireOpen) {
        this.requireOpen = requireOpen;
        this.module = module;
    }

    @Override
    public BlockType onUpdate(BiConsumer<GameWorld, BlockPos> callback) {
        requireOpen.run();
        update = callback;
        return this;
    }

    @Override
    public BlockType wakesAfter(int ticks) {
        requireOpen.run();
        wakeTicks = UpdateQueue.requireDelay(ticks);
        return this;
    }

    @Override
    public BlockType onPlaced(BiConsumer<GameWorld, BlockPos> callback) {
        requireOpen.run();
        placed = callback;
        return this;
    }

    @Override
    public BlockType onRemoved(BiConsumer<GameWorld, BlockPos> callback) {
        requireOpen.run();
        removed = callback;
        return this;
    }

    @Override
    public BlockType atBorder(BorderPolicy chosen) {
        requireOpen.run();
        policy = Objects.requireNonNull(chosen);
        return this;
    }

    @Override
    public BlockType onDelivered(BiConsumer<GameWorld, BlockPos> callback) {
        requireOpen.run();
        delivered = callback;
        return this;
    }
}
