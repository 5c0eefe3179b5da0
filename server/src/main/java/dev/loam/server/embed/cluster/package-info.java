/**
 * One server's part in a cluster: it keeps leases, places worlds, seats players and passes on requests, all through
 * PostgreSQL. No server is special. The {@code Keeper} decides on a thread of its own, from what the heartbeat reads.
 */
@NullMarked
package dev.loam.server.embed.cluster;

import org.jspecify.annotations.NullMarked;
