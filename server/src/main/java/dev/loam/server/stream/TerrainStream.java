package dev.loam.server.stream;

import dev.loam.protocol.PagePos;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.world.Holding;
import dev.loam.server.world.Page;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One client's terrain in one world: a {@link ChunkStream} for its chunks, and one for each level of its tiles. A level
 * is sent only while the finer ones are owed nothing, and nothing is unloaded while what overlaps it is still owed.
 */
final class TerrainStream {
    private final PlayerStream player;
    private final Pacer pacer;
    private final StreamLoop loop;
    private final @Nullable Offers offers;
    private final Retiring retiring;

    /** By level. One that has been dropped stays, holding nothing, since it may still get answers to its offers. */
    private final List<ChunkStream> levels = new ArrayList<>();

    private boolean horizonAnnounced = true;

    /** How much was owed when the retiring were last looked at, or -1 if the view has moved since. */
    private int owedAtRelease;

    TerrainStream(PlayerStream player, Pacer pacer, StreamLoop loop, @Nullable Offers offers) {
        this.player = player;
        this.pacer = pacer;
        this.loop = loop;
        this.offers = offers;
        retiring = new Retiring(pacer);
        addLevel();
    }

    void follow(Holding near, List<Holding> rings) {
        while (levels.size() <= rings.size()) {
            addLevel();
        }
        retiring.setWaiting(!rings.isEmpty());
        for (int level = 0; level < levels.size(); level++) {
            ChunkStream stream = levels.get(level);
            Holding moved = level == 0 ? near : level <= rings.size() ? rings.get(level - 1) : Holding.nothing();
            if (!moved.equals(stream.holding())) {
                loop.watchers().move(player, stream.holding(), moved);
                stream.follow(moved);
            }
        }
        horizonAnnounced = rings.isEmpty();
        owedAtRelease = -1;
    }

    /** Stops watching, and unloads nothing. */
    void close() {
        levels.forEach(stream -> loop.watchers().move(player, stream.holding(), Holding.nothing()));
    }

    /** The stream that a page belongs to. */
    ChunkStream of(Page page) {
        return levels.get(page.pos().level());
    }

    void pump() {
        int owed = 0;
        for (int level = 0; level < levels.size(); level++) {
            if (owed == 0) {
                levels.get(level).pump();
            }
            owed += levels.get(level).owedCount();
        }
        if (!retiring.isEmpty() && (owed == 0 || owed != owedAtRelease)) {
            owedAtRelease = owed;
            retiring.release(this::unreplaced);
        }
        if (owed == 0 && !horizonAnnounced) {
            horizonAnnounced = true;
            pacer.send(
                    ServerMessage.newBuilder().setHorizonComplete(levels.get(0).completion()));
        }
    }

    /** The slots of a page whose places may be waiting for another level. Finer levels come first and whole. */
    private long unreplaced(PagePos page) {
        for (int level = 0; level < page.level(); level++) {
            if (levels.get(level).owedCount() > 0) {
                return -1L;
            }
        }
        long slots = 0;
        for (int level = page.level() + 1; level < levels.size(); level++) {
            ChunkStream coarser = levels.get(level);
            for (int octant = 0; octant < PagePos.OCTANTS && coarser.owedCount() > 0; octant++) {
                slots |= coarser.owes(page.parent(octant).atLevel(level)) ? PagePos.octant(octant) : 0;
            }
        }
        return slots;
    }

    private void addLevel() {
        levels.add(new ChunkStream(levels.size(), pacer, loop, offers, retiring));
    }
}
