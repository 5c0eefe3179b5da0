/** The command line of the benchmark, and its report. Runs on the main thread. */
@NullMarked
package dev.loam.bench;

import org.jspecify.annotations.NullMarked;
