/**
 * The one place where the parts are wired together, started and stopped. An embedding program uses
 * {@link LoamServer} and {@link StartException} alone; the rest is public for the commands, and may change.
 */
@NullMarked
package dev.loam.server.embed;

import org.jspecify.annotations.NullMarked;
