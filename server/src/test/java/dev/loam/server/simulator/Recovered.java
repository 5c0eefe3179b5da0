package dev.loam.server.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.VoxelCodec;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.format.StoredChunk;

/** After each recovery the journal is empty, and the snapshots hold all that was ever in it. */
final class Recovered implements Part {
    private final Simulation sim;

    Recovered(Simulation sim) {
        this.sim = sim;
    }

    @Override
    public void started() {
        assertThat(sim.env.store.keys(Table.JOURNAL))
                .as("the journal after recovery")
                .isEmpty();
        for (ChunkPos chunk : sim.history.chunks()) {
            if (!sim.damagedChunks.contains(chunk)) {
                byte[] key = History.KEYS.chunk(chunk);
                byte[] value = sim.env.store.get(Table.CHUNK, key);
                assertThat(value).as("the record of %s", chunk).isNotNull();
                StoredChunk stored = History.open(key, value, StoredChunk.parser());
                assertThat(stored.getRevision())
                        .as("the stored revision of %s", chunk)
                        .isEqualTo(sim.history.of(chunk).size());
                sim.history.requireVoxels(chunk, stored.getRevision(), VoxelCodec.decode(stored.getVoxels()));
            }
        }
    }
}
