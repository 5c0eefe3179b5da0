/**
 * The built-in generators. Each is a pure function of seed and position, and any number of threads may call it.
 */
@NullMarked
package dev.loam.server.terrain;

import org.jspecify.annotations.NullMarked;
