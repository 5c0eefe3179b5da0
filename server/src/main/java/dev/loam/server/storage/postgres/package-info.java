/**
 * Records in PostgreSQL, and the tables through which the servers on one database agree. Each change is one statement,
 * and so one transaction and one round trip. Only constants and the names of tables are ever part of its text. Calls
 * block; any thread but a world's or a socket's may make them.
 */
@NullMarked
package dev.loam.server.storage.postgres;

import org.jspecify.annotations.NullMarked;
