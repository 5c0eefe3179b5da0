package dev.loam.server.world;

import java.util.List;

/** The clients that one thread serves. The world calls {@link #deliver}; the news calls the rest, on that thread. */
public interface Audience {
    /** Runs one step's news on the audience's own thread, in order, and after all earlier news. */
    void deliver(List<Runnable> news);

    void chunksLoaded(Page page);

    void chunkChanged(Page page, int slot, byte[] deltaFrame);

    /** A tile has no deltas, and is sent again. */
    void tileChanged(Page page, int slot);
}
