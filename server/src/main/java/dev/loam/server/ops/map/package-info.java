/**
 * The live map: its page, and the data that the page asks for. Handlers run on the admin API's threads, and terrain is
 * painted on one thread of its own. A world's thread only looks up pages, a few at a time.
 */
@NullMarked
package dev.loam.server.ops.map;

import org.jspecify.annotations.NullMarked;
