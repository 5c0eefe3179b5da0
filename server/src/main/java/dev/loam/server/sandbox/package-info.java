/** The bundled game, written against the public API alone. It runs on its world's thread. */
@NullMarked
package dev.loam.server.sandbox;

import org.jspecify.annotations.NullMarked;
