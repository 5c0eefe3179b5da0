/**
 * The one place where the parts are wired together, started and stopped. An embedding program calls it too.
 */
@NullMarked
package dev.loam.server.embed;

import org.jspecify.annotations.NullMarked;
