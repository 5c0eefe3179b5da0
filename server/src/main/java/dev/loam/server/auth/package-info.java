/**
 * Who may come in: secrets, tokens and TLS. Opening reads the disk, on the starting thread. Checking is thread-safe
 * and never waits, so the network loops call it. Keys are read again on threads of this package's own.
 */
@NullMarked
package dev.loam.server.auth;

import org.jspecify.annotations.NullMarked;
