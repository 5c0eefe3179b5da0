package dev.loam.server.world;

/** A holder's chunks that may still have to be loaded, in the order in which it needs them. */
interface Demand {
    /** Hands over up to {@code max} queued chunks. Fewer than that means that none are left. */
    int take(int max, Taker taker);

    /** Starts a chunk's load, which ends its being queued. */
    interface Taker {
        void take(Page page, int slot);
    }
}
