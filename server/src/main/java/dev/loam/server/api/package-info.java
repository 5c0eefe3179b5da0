/**
 * What a game's own code sees of the server. Each type states its thread.
 */
@NullMarked
package dev.loam.server.api;

import org.jspecify.annotations.NullMarked;
