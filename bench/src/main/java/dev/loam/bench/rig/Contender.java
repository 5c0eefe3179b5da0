package dev.loam.bench.rig;

import java.io.IOException;

/** One of the two programs that are compared. */
public interface Contender {
    String name();

    /** Starts a process, and returns once it takes players. A stored world is first written by another process. */
    Server start(Setup setup) throws IOException;
}
