package dev.loam.server.fuzz;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A decoder to feed with any bytes. */
interface Target extends AutoCloseable {
    enum Kind {
        FRAMES,
        VOXELS,
        SERVER,
        CLIENT,
        IMPORT;

        Target open(Path scratch) throws Exception {
            return switch (this) {
                case FRAMES -> new FrameTarget();
                case VOXELS -> new VoxelTarget();
                case SERVER -> new ServerTarget(scratch);
                case CLIENT -> new ClientTarget();
                case IMPORT -> new ImportTarget(scratch);
            };
        }
    }

    /** Inputs that are taken. */
    List<byte[]> goodSeeds() throws IOException;

    /** Inputs that are refused. What the fuzzer finds belongs here. */
    List<byte[]> badSeeds() throws IOException;

    /** Returns whether the input was taken. It throws for anything but that or a clean refusal. */
    boolean feed(byte[] input) throws Exception;

    @Override
    default void close() throws IOException {}
}
