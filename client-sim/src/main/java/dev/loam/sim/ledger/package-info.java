/**
 * What builders wrote and what the server acknowledged. No block is written twice, and each write changes its block, so the world itself shows whether any one edit was kept. Mutable classes here are thread-safe.
 */
@NullMarked
package dev.loam.sim.ledger;

import org.jspecify.annotations.NullMarked;
