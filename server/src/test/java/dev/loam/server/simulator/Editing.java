package dev.loam.server.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Changes;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.v1.BlockChange;
import dev.loam.protocol.v1.Delta;
import dev.loam.protocol.v1.EditResult;
import dev.loam.server.fixture.MockClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Edits across chunks, some conditional. In each of its chunks an edit first signs a voxel that no other edit uses, and
 * then changes a few that all fight over. So the journal shows which edits happened, in what order, and whether whole.
 */
final class Editing implements Part {
    private static final int CONTESTED_VOXELS = 3;
    private static final int DIRT = 2;

    private final Simulation sim;
    private final List<Attempt> attempts = new ArrayList<>();
    /** The latest attempt of each client to be journaled in each chunk. */
    private final Map<List<Object>, Integer> latest = new HashMap<>();

    private static final class Attempt {
        final MockClient client;
        final Map<ChunkPos, List<BlockChange>> parts = new LinkedHashMap<>();
        EditResult.Status answer;
        boolean journaled;

        Attempt(MockClient client) {
            this.client = client;
        }
    }

    Editing(Simulation sim) {
        this.sim = sim;
        sim.offerToPlayers("edit", 35, client -> edit(client, sim.oneOf(1, 2, 3), 1));
        sim.offerToPlayers("flood", sim.oneOf(0, 0, 0, 1), client -> {
            for (int i = 0; i < 3; i++) {
                edit(client, 1, Protocol.MAX_CHANGES_PER_EDIT - 1);
            }
        });
        sim.history.listen(this::journaled);
    }

    @Override
    public void atRest() {
        assertThat(attempts)
                .as("edits of connected players")
                .noneMatch(attempt -> attempt.client.isConnected() && attempt.answer == null);
    }

    private void edit(MockClient client, int chunks, int changesEach) {
        Attempt attempt = new Attempt(client);
        for (int i = 0; i < chunks; i++) {
            ChunkPos here = client.position().block().chunk();
            ChunkPos chunk = here.column().chunk(sim.oneOf(-1, 0)).plus(sim.oneOf(0, 0, 0, 1, -1), 0, 0);
            List<BlockChange> part = new ArrayList<>();
            part.add(MockClient.set(chunk.block(CONTESTED_VOXELS + attempts.size()), DIRT));
            for (int j = 0; j < changesEach; j++) {
                BlockPos at = chunk.block(sim.random.nextInt(CONTESTED_VOXELS));
                int block = sim.random.nextInt(3);
                boolean conditional = j == 0 && sim.chance(0.2);
                part.add(conditional ? MockClient.swap(at, sim.random.nextInt(3), block) : MockClient.set(at, block));
            }
            attempt.parts.put(chunk, part);
        }
        attempts.add(attempt);
        BlockChange[] changes =
                attempt.parts.values().stream().flatMap(List::stream).toArray(BlockChange[]::new);
        sim.whenAnswered(client.edit(changes), (status, none) -> {
            attempt.answer = status;
            sim.count("edits " + status);
            assertThat(attempt.journaled)
                    .as("whether an edit answered %s is on disk", status)
                    .isEqualTo(status == EditResult.Status.COMMITTED);
        });
    }

    private void journaled(List<Delta> entry) {
        Map<Attempt, Set<ChunkPos>> found = new LinkedHashMap<>();
        for (Delta delta : entry) {
            ChunkPos chunk = ChunkPos.from(delta.getChunk());
            char[] voxels = sim.history.voxels(chunk, sim.history.of(chunk).size());
            for (int next = 0; next < delta.getChangesCount(); ) {
                int number = Changes.voxelIndex(delta.getChanges(next)) - CONTESTED_VOXELS;
                Attempt attempt = attempts.get(number);
                Integer before = latest.put(List.of(attempt.client, chunk), number);
                assertThat(before == null || before < number)
                        .as("a player's edits apply once, in order")
                        .isTrue();
                List<BlockChange> part = attempt.parts.get(chunk);
                replay(part, delta.getChangesList().subList(next, next + part.size()), voxels);
                next += part.size();
                found.computeIfAbsent(attempt, key -> new HashSet<>()).add(chunk);
            }
        }
        found.forEach((attempt, chunks) -> {
            assertThat(chunks).as("the chunks of an edit in one entry").isEqualTo(attempt.parts.keySet());
            assertThat(attempt.answer)
                    .as("the answer to an edit that is only now on disk")
                    .isNull();
            attempt.journaled = true;
        });
    }

    private static void replay(List<BlockChange> asked, List<Integer> journaled, char[] voxels) {
        List<Integer> packed = new ArrayList<>();
        for (BlockChange change : asked) {
            int index = BlockPos.from(change.getAt()).voxelIndex();
            if (change.hasExpected()) {
                assertThat((int) voxels[index])
                        .as("the block that an edit expected")
                        .isEqualTo(change.getExpected());
            }
            packed.add(Changes.pack(index, change.getBlock()));
        }
        assertThat(journaled).as("an edit's changes").isEqualTo(packed);
        packed.forEach(change -> Changes.apply(change, voxels));
    }
}
