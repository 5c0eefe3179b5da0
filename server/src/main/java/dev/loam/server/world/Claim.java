package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.PagePos;
import it.unimi.dsi.fastutil.objects.Object2LongLinkedOpenHashMap;
import it.unimi.dsi.fastutil.objects.Object2LongMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** A hold on a fixed set of chunks, as a ticket or a waiting edit has. */
final class Claim implements Demand {
    private final Residency residency;
    private final List<Part> parts = new ArrayList<>();

    /** No part before this one has a queued chunk. */
    private int next;

    record Part(Page page, long slots) {}

    private Claim(Residency residency, Object2LongMap<PagePos> slotsByPage) {
        this.residency = residency;
        for (Object2LongMap.Entry<PagePos> entry : slotsByPage.object2LongEntrySet()) {
            parts.add(new Part(residency.hold(entry.getKey(), entry.getLongValue()), entry.getLongValue()));
        }
    }

    static Claim onChunks(Residency residency, Collection<ChunkPos> chunks) {
        Object2LongMap<PagePos> slotsByPage = new Object2LongLinkedOpenHashMap<>();
        chunks.forEach(chunk -> add(slotsByPage, chunk));
        return new Claim(residency, slotsByPage);
    }

    static Claim onColumns(Residency residency, Collection<ColumnPos> columns, HeightRange heights) {
        Object2LongMap<PagePos> slotsByPage = new Object2LongLinkedOpenHashMap<>();
        for (ColumnPos column : columns) {
            for (int y = heights.minChunkY(); y <= heights.maxChunkY(); y++) {
                add(slotsByPage, column.chunk(y));
            }
        }
        return new Claim(residency, slotsByPage);
    }

    static Claim onView(Residency residency, View view, HeightRange heights) {
        Object2LongMap<PagePos> slotsByPage = new Object2LongLinkedOpenHashMap<>();
        view.forEachNotIn(View.empty(heights), slotsByPage::put);
        return new Claim(residency, slotsByPage);
    }

    boolean holds(ChunkPos chunk) {
        return parts.stream()
                .anyMatch(part -> (part.slots & 1L << chunk.slot()) != 0
                        && part.page.pos().equals(chunk.page()));
    }

    List<Part> parts() {
        return parts;
    }

    boolean isLoaded() {
        for (Part part : parts) {
            if ((part.slots & ~part.page.published()) != 0) {
                return false;
            }
        }
        return true;
    }

    void release() {
        parts.forEach(part -> residency.release(part.page, part.slots));
        parts.clear();
    }

    @Override
    public int take(int max, Taker taker) {
        int count = 0;
        while (count < max && next < parts.size()) {
            Part part = parts.get(next);
            long queued = part.slots & part.page.slots(ChunkState.QUEUED);
            if (queued == 0) {
                next++;
            } else {
                taker.take(part.page, Long.numberOfTrailingZeros(queued));
                count++;
            }
        }
        return count;
    }

    private static void add(Object2LongMap<PagePos> slotsByPage, ChunkPos chunk) {
        slotsByPage.mergeLong(chunk.page(), 1L << chunk.slot(), (a, b) -> a | b);
    }
}
