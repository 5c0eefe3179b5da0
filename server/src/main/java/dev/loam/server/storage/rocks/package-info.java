/** The store on embedded RocksDB. Calls block; any thread but a world's may make them. */
@NullMarked
package dev.loam.server.storage.rocks;

import org.jspecify.annotations.NullMarked;
