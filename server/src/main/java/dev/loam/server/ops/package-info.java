/**
 * The ops port: metrics, health and the admin API. One thread of its own moves bytes, and handlers run on two small
 * pools, where they may block. Nothing here runs on a game loop or on a world's thread.
 */
@NullMarked
package dev.loam.server.ops;

import org.jspecify.annotations.NullMarked;
