/** The work that is measured. Each case is written once, and runs on the main thread. */
@NullMarked
package dev.loam.bench.cases;

import org.jspecify.annotations.NullMarked;
