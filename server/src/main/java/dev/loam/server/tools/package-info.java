/** Jobs on a stopped world: import, export, check and repair. Each runs on its caller's thread, with workers of its own. */
@NullMarked
package dev.loam.server.tools;

import org.jspecify.annotations.NullMarked;
