/**
 * What server and client agree on: coordinates, framing and the voxel codec. The messages themselves are generated
 * into {@code v1}. Values here are immutable; a mutable class belongs to one thread.
 */
@NullMarked
package dev.loam.protocol;

import org.jspecify.annotations.NullMarked;
