package dev.loam.server.embed;

import dev.loam.server.storage.WorldStore;
import java.nio.file.Path;

/** A store that this process may write, and the data folder that goes with it. */
public interface OpenStore extends AutoCloseable {
    Path path();

    WorldStore store();

    @Override
    void close();
}
