/**
 * What each player is sent next, and how fast. Everything here belongs to one event loop, and reads only what the
 * world has published. It knows no sockets, so a test can run it by hand.
 */
@NullMarked
package dev.loam.server.stream;

import org.jspecify.annotations.NullMarked;
