package dev.loam.sim;

import dev.loam.client.LocalWorld;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.v1.Ring;
import java.util.List;
import java.util.function.Consumer;

/** Holds the server to its word about one bot's far terrain. Owned by that bot's event loop. */
final class HorizonCheck {
    private final LocalWorld world;
    private final Consumer<String> mismatch;

    /** From the last chunk round which the horizon was whole. */
    private final Trail trail;

    private List<Ring> rings;

    /** From a change of the rings until they are whole, the server may still be working to the old ones. */
    private boolean resizing;

    private boolean hadChunks;
    private boolean confirmed;
    private boolean whole;

    HorizonCheck(LocalWorld world, List<Ring> rings, ChunkPos start, Consumer<String> mismatch) {
        this.world = world;
        this.rings = rings;
        this.mismatch = mismatch;
        trail = new Trail(start);
    }

    /** Whether there are no rings, or the server has called them whole at the bot's newest chunk. */
    boolean isWhole() {
        return whole || rings.isEmpty();
    }

    void movedTo(ChunkPos center) {
        trail.add(center);
        whole = confirmed && center.equals(trail.oldest()) && world.gaps(center, rings) == 0;
    }

    void resized(List<Ring> changed) {
        resizing |= !changed.equals(rings);
        rings = changed;
    }

    void chunksCompleted() {
        hadChunks = true;
    }

    void received(ChunkPos tile) {
        if (!hadChunks) {
            mismatch.accept(tile + " was sent before the chunks round the bot");
        } else if (!resizing && !isInRing(tile)) {
            mismatch.accept(tile + " was sent, which is outside the rings round " + trail.newest());
        }
    }

    /** Wherever on its trail the server thinks the bot is, a place within the horizon must still have terrain. */
    void unloaded(PagePos page, long slots) {
        if (resizing || rings.isEmpty()) {
            return;
        }
        int radius = rings.get(rings.size() - 1).getLoadRadius();
        PagePos.forEachSlot(slots, slot -> {
            ChunkPos gone = page.chunk(slot);
            if (!isReplaced(gone) && trail.isAlwaysWithin(radius, gone.atLevel(rings.size()), world.geometry())) {
                mismatch.accept(gone + " was unloaded before what replaces it was sent");
            }
        });
    }

    void completed(ChunkPos center) {
        if (!trail.confirm(center)) {
            mismatch.accept("the horizon round " + center + " was called whole, but the bot is at " + trail.newest());
            return;
        }
        int gaps = world.gaps(center, rings);
        if (gaps > 0 && !resizing) {
            mismatch.accept("the horizon round " + center + " was called whole, but has " + gaps + " gaps");
        }
        resizing = false;
        confirmed = true;
        whole = center.equals(trail.newest());
    }

    private boolean isInRing(ChunkPos tile) {
        return tile.level() <= rings.size()
                && trail.wasWithin(rings.get(tile.level() - 1).getUnloadRadius(), tile, world.geometry());
    }

    private boolean isReplaced(ChunkPos gone) {
        for (int level = gone.level() + 1; level <= rings.size(); level++) {
            if (world.holds(gone.atLevel(level))) {
                return true;
            }
        }
        return world.covers(gone);
    }
}
