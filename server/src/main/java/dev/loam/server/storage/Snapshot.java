package dev.loam.server.storage;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.v1.Voxels;
import dev.loam.server.storage.format.StoredState;

/** A whole chunk at one revision. */
public record Snapshot(ChunkPos chunk, long revision, Voxels voxels, StoredState state) {
    /** A chunk that has nothing but its voxels. */
    public Snapshot(ChunkPos chunk, long revision, Voxels voxels) {
        this(chunk, revision, voxels, StoredState.getDefaultInstance());
    }
}
