/**
 * A world's records, over a store of bytes, and the recovery that every open runs. Calls block, so the world's thread
 * never makes them; any other thread may.
 */
@NullMarked
package dev.loam.server.storage;

import org.jspecify.annotations.NullMarked;
