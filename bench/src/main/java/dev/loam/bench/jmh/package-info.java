/** Microbenchmarks, on JMH's threads. */
@NullMarked
package dev.loam.bench.jmh;

import org.jspecify.annotations.NullMarked;
