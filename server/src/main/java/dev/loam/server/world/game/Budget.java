package dev.loam.server.world.game;

/** What is left of one tick's allowance of updates, or of entities. A callback that does much counts as several. */
final class Budget {
    /** Decoding a chunk takes about as long as this many simple callbacks. */
    static final int DECODE_COST = 128;

    /** A callback counts once for each so many blocks that it uses. */
    private static final int WORK_PER_CALLBACK = 8;

    private final Game game;
    private long left;
    private long decodes;
    private long work;

    Budget(Game game, int callbacks) {
        this.game = game;
        left = callbacks;
        decodes = game.host.decodes();
        work = game.work;
    }

    long left() {
        return left;
    }

    /** Pays for what has run since the last call. Nothing is left once storage has fallen behind. */
    void spend(int callbacks) {
        long decodesNow = game.host.decodes();
        left -= Math.max(callbacks, (game.work - work) / WORK_PER_CALLBACK) + (decodesNow - decodes) * DECODE_COST;
        work = game.work;
        decodes = decodesNow;
        if (game.mustPause()) {
            left = 0;
        }
    }
}
