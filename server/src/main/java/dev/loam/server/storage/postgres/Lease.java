package dev.loam.server.storage.postgres;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The right to write a world. Its epoch rises each time that it changes hands; with no holder, it is free. */
public record Lease(String world, @Nullable UUID holder, long epoch) {}
