package dev.loam.server.world.game;

import dev.loam.server.storage.format.StateEntry;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One chunk's part in networks of all kinds. */
final class Wiring {
    final Map<String, Mesh> meshes = new TreeMap<>();

    /** The chunks beside it that one of its networks goes on into. Null from a change until somebody asks. */
    @Nullable
    List<LiveChunk> linked;

    /** Keeps it, and the chunks on the faces that it touches, in memory while its group is wanted. */
    Host.@Nullable Hold hold;

    int heldFaces;

    // As of when the chunk was last stirred, which is whenever either changes.
    int ownDepth = LiveChunk.UNWANTED;
    int faces;

    /** Whether all that it holds has been seen to be loaded. */
    boolean surrounded;

    /** Whether its group has been found too large. It is remembered, so that the group is not loaded again to see. */
    boolean oversized;

    /** Whether it has lost a block at a face since its group was last looked at. */
    boolean cut;

    /** The latest search of groups that reached it. */
    long search;

    /** Notes which faces of the chunk have a connected block, and how much the chunk is wanted for its own sake. */
    void review(int depth) {
        ownDepth = depth;
        faces = 0;
        meshes.values().forEach(mesh -> faces |= mesh.faces());
    }

    void release() {
        if (hold != null) {
            hold.release();
            hold = null;
        }
    }

    void write(List<StateEntry> entries) {
        meshes.values().forEach(mesh -> mesh.write(entries));
    }

    long memoryBytes() {
        return meshes.values().stream().mapToLong(Mesh::memoryBytes).sum();
    }
}
