/**
 * The client library: {@link dev.loam.client.WorldClient} and its local copy of the world. Each connection lives on one
 * Netty event loop, which also runs its listener and completes its futures. Any thread may call the public methods.
 */
@NullMarked
package dev.loam.client;

import org.jspecify.annotations.NullMarked;
