package dev.loam.server.world.game;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.server.api.Anchor;
import dev.loam.server.world.Heading;
import dev.loam.server.world.View;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The places, other than players, that a game keeps zones round. */
final class Anchors {
    private static final View.Radii UNLIMITED = new View.Radii(Integer.MAX_VALUE, Integer.MAX_VALUE);

    private final Game game;
    private int count;

    Anchors(Game game) {
        this.game = game;
    }

    Anchor add(BlockPos at) {
        int max = game.host.config().simulation().maxAnchors();
        if (count >= max) {
            throw new IllegalStateException("there are " + max + " anchors, the limit set by simulation.max_anchors");
        }
        Placed anchor = new Placed("an anchor of module " + game.stage.module());
        anchor.place(requireInside(at));
        return anchor;
    }

    private ChunkPos requireInside(BlockPos address) {
        BlockPos at = game.host.geometry().wrap(address);
        if (!game.host.contains(at)) {
            throw new IllegalArgumentException(at + " is outside the world");
        }
        return at.chunk();
    }

    private final class Placed implements Anchor {
        private final String reason;
        private final Activation.Focus focus = game.activation.newFocus();
        private View view = game.activation.nowhere;
        private Host.Hold hold = () -> {};

        /** Null once it is removed. */
        private @Nullable ChunkPos center;

        Placed(String reason) {
            this.reason = reason;
        }

        @Override
        public void moveTo(BlockPos at) {
            if (center == null) {
                throw new IllegalStateException("the anchor has been removed");
            }
            place(requireInside(at));
        }

        @Override
        public void remove() {
            place(null);
        }

        private void place(@Nullable ChunkPos next) {
            ChunkPos old = center;
            if (!Objects.equals(old, next)) {
                game.stage.onUndo(() -> setCenter(old));
                game.stage.onKeep(() -> follow(next));
                setCenter(next);
            }
        }

        private void setCenter(@Nullable ChunkPos next) {
            count += (next == null ? 0 : 1) - (center == null ? 0 : 1);
            center = next;
        }

        private void follow(@Nullable ChunkPos next) {
            Host.Hold old = hold;
            if (next == null) {
                focus.remove();
            } else {
                View.Radii updates =
                        Activation.radii(game.host.config().updates().zone(), UNLIMITED);
                View.Radii entities =
                        Activation.radii(game.host.config().entities().zone(), UNLIMITED);
                View.Radii both = new View.Radii(
                        Math.max(updates.load(), entities.load()), Math.max(updates.unload(), entities.unload()));
                view = view.moveTo(next, both, Heading.NONE);
                hold = game.host.hold(view, reason);
                focus.moveTo(next, both);
            }
            old.release();
        }
    }
}
