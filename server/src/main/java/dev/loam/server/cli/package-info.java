/** The {@code loam} command. Each subcommand runs on the main thread, and most are one call of the admin API. */
@NullMarked
package dev.loam.server.cli;

import org.jspecify.annotations.NullMarked;
