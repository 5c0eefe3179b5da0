package dev.loam.server.world;

/** The loads that a player's view asks for, nearest first. */
final class ViewDemand implements Demand {
    private Holding holding = Holding.nothing();

    /** Nothing before this rank is queued: a chunk that is held never returns to the queue. */
    private int rank;

    Holding holding() {
        return holding;
    }

    void follow(Holding moved) {
        holding = moved;
        rank = 0;
    }

    @Override
    public int take(int max, Taker taker) {
        View view = holding.view();
        long[] queued = new long[view.cells()];
        int count = 0;
        for (int cell = 0; cell < queued.length; cell++) {
            if (view.held(cell) != 0) {
                queued[cell] = view.held(cell) & holding.page(cell).slots(ChunkState.QUEUED);
                count += Long.bitCount(queued[cell]);
            }
        }
        count = Math.min(count, max);
        for (int i = 0; i < count; i++) {
            rank = view.nextRank(rank, queued);
            int cell = view.cellAtRank(rank);
            int slot = view.slotAtRank(rank);
            queued[cell] &= ~(1L << slot);
            taker.take(holding.page(cell), slot);
            rank++;
        }
        return count;
    }
}
