/** Times each command, route and transport, at a usual size and at ten times that. Runs on the main thread. */
@NullMarked
package dev.loam.bench.interfaces;

import org.jspecify.annotations.NullMarked;
