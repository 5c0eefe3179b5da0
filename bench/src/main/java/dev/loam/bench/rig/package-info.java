/** What is the same for both servers: terrain, processes, clocks, and the interfaces that the cases drive. */
@NullMarked
package dev.loam.bench.rig;

import org.jspecify.annotations.NullMarked;
