package dev.loam.server.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.v1.WorldInfo;
import dev.loam.server.fixture.Env;
import dev.loam.server.storage.Table;
import dev.loam.server.world.Ticket;
import dev.loam.server.world.WorldStatus;
import java.util.HashSet;
import java.util.Set;

/** Once the faults stop, all is saved, and memory holds just what the views and tickets add up to. */
final class Draining implements Part {
    private final Env env;

    Draining(Simulation sim) {
        env = sim.env;
    }

    @Override
    public void atRest() {
        env.runUntil(() -> env.status().dirtyChunks() == 0 && env.status().cachedBytes() == 0);
        Set<ChunkPos> held = new HashSet<>();
        env.clients().forEach(client -> held.addAll(client.chunks.positions()));
        WorldInfo info = env.admin().info();
        for (Ticket ticket : env.await(env.admin().tickets())) {
            for (int y = info.getMinY(); y < info.getMaxY(); y += ChunkPos.SIZE) {
                for (ColumnPos column : ticket.columns(Geometry.plane())) {
                    held.add(column.chunk(y >> ChunkPos.SHIFT));
                }
            }
        }
        WorldStatus status = env.status();
        assertThat(status.residentChunks()).as("resident chunks").isEqualTo(held.size());
        assertThat(status.queuedChunks()).as("queued chunks").isZero();
        assertThat(status.uncommittedChanges()).as("uncommitted changes").isZero();
        assertThat(status.journalBytes()).as("the journal's bytes").isZero();
        assertThat(status.storageFailure()).isNull();
        assertThat(env.store.keys(Table.JOURNAL)).as("the journal").isEmpty();
    }

    @Override
    public void deserted() {
        env.run(Simulation.REST);
        atRest();
        // Deferred updates and the world's own data stay in memory.
        if (env.status().tickets() == 0 && env.store.keys(Table.STATE).isEmpty()) {
            assertThat(env.status().neededBytes())
                    .as("the memory of an empty world")
                    .isZero();
        }
    }
}
