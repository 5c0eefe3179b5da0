package dev.loam.server.stream;

import dev.loam.protocol.PagePos;
import dev.loam.protocol.v1.ServerMessage;
import it.unimi.dsi.fastutil.objects.Object2LongLinkedOpenHashMap;
import it.unimi.dsi.fastutil.objects.Object2LongMap;
import it.unimi.dsi.fastutil.objects.ObjectIterator;
import java.util.function.ToLongFunction;

/** The chunks and tiles that have left one client's view, and that it keeps until it has what replaces them. */
final class Retiring {
    /**
     * About eight whole horizons. A client that is this far behind has a link too slow for far terrain, and loses the
     * oldest with nothing in their place.
     */
    private static final int MAX_PAGES = 2048;

    private final Pacer pacer;
    private final Object2LongLinkedOpenHashMap<PagePos> slotsByPage = new Object2LongLinkedOpenHashMap<>(0);
    private boolean waits;

    Retiring(Pacer pacer) {
        this.pacer = pacer;
    }

    /** Without far terrain nothing replaces a chunk, so none waits. */
    void setWaiting(boolean hasRings) {
        waits = hasRings;
    }

    boolean isEmpty() {
        return slotsByPage.isEmpty();
    }

    void add(PagePos page, long slots) {
        if (!waits) {
            unload(page, slots);
            return;
        }
        slotsByPage.put(page, slotsByPage.getLong(page) | slots);
        if (slotsByPage.size() > MAX_PAGES) {
            unload(slotsByPage.firstKey(), slotsByPage.removeFirstLong());
        }
    }

    /** Returns those of the slots that were retiring, and no longer are. */
    long takeBack(PagePos page, long slots) {
        long retiring = slotsByPage.getLong(page);
        if ((retiring & ~slots) == 0) {
            slotsByPage.removeLong(page);
        } else {
            slotsByPage.put(page, retiring & ~slots);
        }
        return retiring & slots;
    }

    /** Unloads all but the slots that each page still needs. */
    void release(ToLongFunction<PagePos> needed) {
        ObjectIterator<Object2LongMap.Entry<PagePos>> pages =
                slotsByPage.object2LongEntrySet().fastIterator();
        while (pages.hasNext()) {
            Object2LongMap.Entry<PagePos> entry = pages.next();
            long kept = entry.getLongValue() & needed.applyAsLong(entry.getKey());
            if (kept != entry.getLongValue()) {
                unload(entry.getKey(), entry.getLongValue() & ~kept);
            }
            if (kept == 0) {
                pages.remove();
            } else {
                entry.setValue(kept);
            }
        }
    }

    private void unload(PagePos page, long slots) {
        pacer.send(ServerMessage.newBuilder().setUnload(page.chunkSet(slots)));
    }
}
