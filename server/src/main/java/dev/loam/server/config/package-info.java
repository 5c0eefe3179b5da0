/**
 * The configuration as typed, validated, immutable records, and the loading of it.
 */
@NullMarked
package dev.loam.server.config;

import org.jspecify.annotations.NullMarked;
