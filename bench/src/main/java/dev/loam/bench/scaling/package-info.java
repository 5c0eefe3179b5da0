/** Measures real servers on PostgreSQL, beside one on RocksDB. The main thread runs it, and one event loop its bots. */
@NullMarked
package dev.loam.bench.scaling;

import org.jspecify.annotations.NullMarked;
