/** Loam as a contender: started through its launcher, and played on by clients on one event loop. */
@NullMarked
package dev.loam.bench.loam;

import org.jspecify.annotations.NullMarked;
