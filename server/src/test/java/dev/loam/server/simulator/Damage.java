package dev.loam.server.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.ChunkPos;
import dev.loam.server.fixture.ClientChunks;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.Write;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Corrupts records while the server is down. Their bytes are then never touched, and their chunks never shown. */
final class Damage implements Part {
    private final Simulation sim;
    private final boolean enabled;
    private final List<Write> damaged = new ArrayList<>();

    Damage(Simulation sim) {
        this.sim = sim;
        enabled = sim.chance(0.3);
        sim.env.store.listen(batch -> assertThat(damaged)
                .as("damaged records")
                .allMatch(record -> Arrays.equals(sim.env.store.get(record.table(), record.key()), record.value())));
    }

    @Override
    public void down() {
        Table table = sim.pick(List.of(Table.CHUNK, Table.CHUNK, Table.PLAYER));
        List<byte[]> keys = sim.env.store.keys(table);
        if (enabled && !keys.isEmpty()) {
            byte[] key = sim.pick(keys);
            if (damaged.stream().noneMatch(record -> Arrays.equals(record.key(), key))) {
                damaged.add(new Write(table, key, sim.env.store.corrupt(table, key)));
                if (table == Table.CHUNK) {
                    sim.damagedChunks.add(Keys.chunkOf(key));
                }
            }
        }
    }

    @Override
    public void connected(String name, MockClient client) {
        client.listen(message -> {
            for (ChunkPos chunk : ClientChunks.touchedBy(message)) {
                if (message.hasUnavailable() != sim.damagedChunks.contains(chunk)) {
                    throw new AssertionError(name + " got " + chunk + " as " + message.getKindCase());
                }
            }
            if (message.hasUnavailable()) {
                sim.count("damaged chunks met");
            }
        });
    }
}
