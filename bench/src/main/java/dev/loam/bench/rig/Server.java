package dev.loam.bench.rig;

import dev.loam.protocol.Position;
import java.io.IOException;

/** A running server of either kind. */
public interface Server {
    /** Totals since the start. Terrain is counted in the server's own {@link Piece}s. */
    record Counters(long ticks, long generated, long read) {
        public Counters minus(Counters earlier) {
            return new Counters(ticks - earlier.ticks, generated - earlier.generated, read - earlier.read);
        }
    }

    Jvm jvm();

    /** Gets whatever the bots numbered below this need to log in, so that no measured window pays for it. */
    void admit(int bots) throws IOException;

    /** Starts a login. No two connected bots may have the same number. */
    Bot join(int number, Position at, int viewBlocks, Receipts receipts);

    Counters counters() throws IOException;
}
