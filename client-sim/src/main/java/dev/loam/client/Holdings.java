package dev.loam.client;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.v1.WorldInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which chunks and tiles a client holds, at what revisions, and what that leaves missing. Guarded by its {@link LocalWorld}. */
final class Holdings {
    private static final int MAX_PAGES = 1 << 15;
    private static final int SLOTS_PER_LAYER = PagePos.SIZE * PagePos.SIZE;
    private static final long FIRST_LAYER = (1L << SLOTS_PER_LAYER) - 1;

    private static final class Page {
        long held;
        long unavailable;
        /** Null while every revision is 0. */
        long @Nullable [] revisions;
    }

    private final int minY;
    private final int maxY;
    private final Geometry geometry;
    private final Map<PagePos, Page> pages = new HashMap<>();
    private int count;

    Holdings(WorldInfo world, Geometry geometry) {
        minY = world.getMinY();
        maxY = world.getMaxY();
        this.geometry = geometry;
    }

    int count() {
        return count;
    }

    Set<ChunkPos> all() {
        Set<ChunkPos> all = new HashSet<>();
        pages.forEach((at, page) -> PagePos.forEachSlot(page.held, slot -> all.add(at.chunk(slot))));
        return all;
    }

    boolean contains(ChunkPos at) {
        Page page = pages.get(at.page());
        return page != null && (page.held >>> at.slot() & 1) != 0;
    }

    boolean isReadable(ChunkPos at) {
        Page page = pages.get(at.page());
        return page != null && ((page.held & ~page.unavailable) >>> at.slot() & 1) != 0;
    }

    long revision(ChunkPos at) {
        Page page = pages.get(at.page());
        return page == null || page.revisions == null ? 0 : page.revisions[at.slot()];
    }

    void add(PagePos at, long slots, long revision) {
        Page page = hold(at, slots);
        page.unavailable &= ~slots;
        if (page.revisions == null && revision != 0) {
            page.revisions = new long[PagePos.SLOTS];
        }
        for (long rest = slots; page.revisions != null && rest != 0; rest &= rest - 1) {
            page.revisions[Long.numberOfTrailingZeros(rest)] = revision;
        }
    }

    void addUnavailable(PagePos at, long slots) {
        hold(at, slots).unavailable |= slots;
    }

    void remove(PagePos at, long slots) {
        Page page = pages.get(at);
        if (page != null) {
            count -= Long.bitCount(page.held & slots);
            page.held &= ~slots;
            if (page.held == 0) {
                pages.remove(at);
            }
        }
    }

    /** It reads nothing that changes, and so needs no guard. */
    boolean isInHeight(ChunkPos at) {
        return at.y() >= layerOf(minY, at) && at.y() <= layerOf(maxY, at);
    }

    boolean covers(ChunkPos at) {
        if (contains(at) || !isInHeight(at)) {
            return true;
        }
        for (int octant = 0; octant < PagePos.OCTANTS; octant++) {
            if (at.level() == 0 || !covers(at.child(octant))) {
                return false;
            }
        }
        return true;
    }

    int missing(ChunkPos center, int radius) {
        List<ChunkPos> done = new ArrayList<>();
        int missing = 0;
        for (var fold : geometry.around(center, radius)) {
            ChunkPos folded = fold.apply(center);
            missing += missingOnFace(folded, radius, done);
            done.add(folded);
        }
        return missing;
    }

    /** The centre may be off the face. What is also round a centre that is done has been counted. */
    private int missingOnFace(ChunkPos center, int radius, List<ChunkPos> done) {
        long limit = (long) radius * radius;
        long lowest = Math.max(center.y() - radius, layerOf(minY, center));
        long highest = Math.min(center.y() + radius, layerOf(maxY, center));
        PagePos from = center.plus(-radius, lowest - center.y(), -radius).page();
        PagePos to = center.plus(radius, highest - center.y(), radius).page();
        int missing = 0;
        for (long y = from.y(); y <= to.y(); y++) {
            long layers = layers(y, lowest, highest);
            for (long z = from.z(); z <= to.z(); z++) {
                for (long x = from.x(); x <= to.x(); x++) {
                    if (gapSquared(x, center.x()) + gapSquared(y, center.y()) + gapSquared(z, center.z()) <= limit) {
                        missing += missingIn(
                                new PagePos(center.face(), x, y, z, center.level()), layers, center, limit, done);
                    }
                }
            }
        }
        return missing;
    }

    private int missingIn(PagePos at, long slots, ChunkPos center, long limit, List<ChunkPos> done) {
        Page page = pages.get(at);
        int missing = 0;
        for (long rest = page == null ? slots : slots & ~page.held; rest != 0; rest &= rest - 1) {
            ChunkPos chunk = at.chunk(Long.numberOfTrailingZeros(rest));
            if (chunk.distanceSquared(center) <= limit
                    && geometry.contains(chunk)
                    && (chunk.level() == 0 || !covers(chunk))
                    && (done.isEmpty() || done.stream().noneMatch(other -> chunk.distanceSquared(other) <= limit))) {
                missing++;
            }
        }
        return missing;
    }

    private Page hold(PagePos at, long slots) {
        Page page = pages.get(at);
        if (page == null) {
            if (pages.size() == MAX_PAGES) {
                throw new ProtocolException("the server sent more than " + MAX_PAGES + " pages of chunks to hold");
            }
            page = new Page();
            pages.put(at, page);
        }
        count += Long.bitCount(slots & ~page.held);
        page.held |= slots;
        return page;
    }

    /** The slots of a page that lie between two layers of chunks. */
    private static long layers(long pageY, long lowest, long highest) {
        long slots = 0;
        for (int layer = 0; layer < PagePos.SIZE; layer++) {
            long y = pageY * PagePos.SIZE + layer;
            slots |= y >= lowest && y <= highest ? FIRST_LAYER << (layer * SLOTS_PER_LAYER) : 0;
        }
        return slots;
    }

    /** On one axis, from a chunk to the nearest of a page. */
    private static long gapSquared(long page, long chunk) {
        long first = page * PagePos.SIZE;
        long gap = Math.max(0, Math.max(first - chunk, chunk - (first + PagePos.SIZE - 1)));
        return gap * gap;
    }

    private static int layerOf(int y, ChunkPos like) {
        return y >> (ChunkPos.SHIFT + like.level());
    }
}
