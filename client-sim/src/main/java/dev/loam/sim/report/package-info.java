/**
 * What a run measured, as JSON, HTML and text. Bots write to the tally from their loops; the rest is the main thread's.
 */
@NullMarked
package dev.loam.sim.report;

import org.jspecify.annotations.NullMarked;
