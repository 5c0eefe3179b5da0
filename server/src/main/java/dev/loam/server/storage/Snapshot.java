package dev.loam.server.storage;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.v1.Voxels;

/** A whole chunk at one revision. */
public record Snapshot(ChunkPos chunk, long revision, Voxels voxels) {}
