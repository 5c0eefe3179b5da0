/**
 * The game's sockets: accepting, login, limits, and turning messages into calls on the world. The only package that
 * sees them. A connection's state belongs to its event loop.
 */
@NullMarked
package dev.loam.server.net;

import org.jspecify.annotations.NullMarked;
