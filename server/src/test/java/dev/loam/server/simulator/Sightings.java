package dev.loam.server.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.fixture.ClientChunks;
import dev.loam.server.fixture.MockClient;
import java.util.HashMap;
import java.util.Map;

/** No player is shown what is not on disk, or, across unloads, logins and crashes, less than they have seen before. */
final class Sightings implements Part {
    private final Simulation sim;
    private final Map<String, Map<ChunkPos, Long>> newestSeen = new HashMap<>();

    Sightings(Simulation sim) {
        this.sim = sim;
    }

    @Override
    public void connected(String name, MockClient client) {
        Map<ChunkPos, Long> seen = newestSeen.computeIfAbsent(name, key -> new HashMap<>());
        client.listen(message -> {
            // A connection that has been replaced may still be reading older news.
            if (sim.players.get(name) == client && !message.hasUnavailable()) {
                ClientChunks.touchedBy(message).forEach(chunk -> check(client, message, chunk, seen));
            }
        });
    }

    private void check(MockClient client, ServerMessage message, ChunkPos chunk, Map<ChunkPos, Long> seen) {
        long revision = client.chunks.revision(chunk);
        long durable = sim.history.of(chunk).size();
        if (revision == 0 && durable == 0) {
            return;
        }
        assertThat(revision)
                .as("the revision of %s, between the newest seen and the newest on disk", chunk)
                .isBetween(seen.getOrDefault(chunk, 0L), durable);
        seen.put(chunk, revision);
        if (message.hasDelta()) {
            assertThat(sim.history.has(message.getDelta()))
                    .as("a delta is as the disk has it")
                    .isTrue();
        } else {
            sim.history.requireVoxels(chunk, revision, client.chunks.voxels(chunk));
            sim.count("edited chunks sent");
        }
    }
}
