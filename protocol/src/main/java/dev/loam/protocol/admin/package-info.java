/**
 * How a tool finds a running server and calls its admin API. Values are immutable. Calls block, so they belong on a
 * command's own thread, never on a tick or a network loop.
 */
@NullMarked
package dev.loam.protocol.admin;

import org.jspecify.annotations.NullMarked;
