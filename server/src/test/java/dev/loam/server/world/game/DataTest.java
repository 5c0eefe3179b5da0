package dev.loam.server.world.game;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.api.Data;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Key;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.fixture.TestModule;
import dev.loam.server.storage.Commit;
import dev.loam.server.storage.Progress;
import dev.loam.server.storage.Snapshot;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.WorldRecords;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.storage.format.StoredState;
import dev.loam.server.tools.Check;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DataTest {
    private static final Key<String> NOTE = Key.ofString("test:note");
    private static final Key<String> SIGN = Key.ofString("test:sign").shared();
    private static final BlockPos AT = new BlockPos(5, 5, 5);

    private final Env env = TestModule.env(setup -> {});

    @Test
    void dataAtAllFiveLevelsOutlivesACrash() {
        env.join("ann", AT);
        env.ticks(3);
        env.act(world -> levels(world).forEach(data -> data.set(NOTE, "kept")));
        env.crash();
        env.start();
        env.join("ann");
        env.ticks(3);
        List<Optional<String>> found = env.ask(
                world -> levels(world).stream().map(data -> data.get(NOTE)).toList());
        assertThat(found).hasSize(5).containsOnly(Optional.of("kept"));
    }

    @Test
    void aChangeToDataAloneOutlivesTheUnloadOfAUniformChunk() {
        for (String note : List.of("first", "second")) {
            env.hold(0, true);
            env.act(world -> world.data(AT).set(NOTE, note));
            env.release(0);
            env.runUntilUnloaded();
            env.hold(0, true);
            assertThat(note()).contains(note);
        }
    }

    @Test
    void pregenerationLeavesAChunksDataAlone() {
        BlockPos underground = AT.plus(0, -10, 0);
        env.hold(0, true);
        env.act(world -> world.data(underground).set(NOTE, "buried"));
        assertThat(env.await(env.admin().pregenerate(List.of(AT.chunk().column()))))
                .isZero();
        env.stop();
        env.start();
        assertThat(env.await(env.admin().pregenerate(List.of(AT.chunk().column()))))
                .isZero();
        assertThat(env.<Optional<String>>ask(world -> world.data(underground).get(NOTE)))
                .contains("buried");
    }

    @Test
    void checkFindsAnEntryThatIsMalformed() throws StorageException {
        StateEntry beyondTheChunk = StateEntry.newBuilder()
                .setKind(StateEntry.Kind.UPDATES)
                .addWords(ChunkPos.VOLUME)
                .build();
        StoredState state = StoredState.newBuilder()
                .setRevision(1)
                .addEntries(beyondTheChunk)
                .build();
        Commit commit = new Commit();
        commit.save(new Snapshot(AT.chunk(), 0, VoxelCodec.uniform(0), state));
        new WorldRecords(env.store, Protocol.DEFAULT_WORLD, env::now).write(commit);
        assertThat(Check.run(env.store, new Progress()).damage())
                .extracting(Check.Damage::cause)
                .containsExactly("its entry of the kind UPDATES is malformed");
    }

    @Test
    void aBlocksDataGoesWhenItIsReplacedButNotWhenItChangesState() {
        env.hold(0, true);
        env.place("lamp", AT);
        env.act(world -> world.data(AT).set(NOTE, "mine"));
        env.place("lamp_on", AT);
        assertThat(note()).contains("mine");
        env.place("stone", AT);
        assertThat(note()).isEmpty();
        env.crash();
        env.start();
        env.tick();
        assertThat(note()).isEmpty();
    }

    @Test
    void clientsGetOnlySharedDataAndOnlyOnceItIsOnDisk() {
        MockClient ann = env.join("ann", AT);
        env.writer.pause();
        var unused = env.admin().call(world -> {
            for (Data data : List.of(world.data(), world.players().get(0).data(), world.data(AT))) {
                data.set(NOTE, "secret");
                data.set(SIGN, "hello");
            }
            return true;
        });
        env.ticks(3);
        assertThat(ann.takeMessages().toString()).doesNotContain("hello");
        env.writer.resume();
        env.ticks(2);
        MockClient beforeSnapshot = env.join("bob", AT);
        env.runUntil(() -> env.status().dirtyChunks() == 0);
        MockClient afterSnapshot = env.join("cat", AT);
        env.ticks(2);

        for (MockClient client : List.of(ann, beforeSnapshot, afterSnapshot)) {
            List<ServerMessage> messages = client.takeMessages();
            assertThat(client.chunks.data(AT, SIGN)).contains("hello");
            assertThat(messages.toString()).doesNotContain("secret");
            assertThat(messages).anyMatch(ServerMessage::hasWorldData);
            assertThat(messages.stream().anyMatch(ServerMessage::hasPlayerData)).isEqualTo(client == ann);
        }
        env.act(world -> world.data(AT).set(Key.ofString(SIGN.name()), "private now"));
        assertThat(beforeSnapshot.chunks.data(AT, SIGN)).isEmpty();
    }

    @Test
    void dataPastItsLimitIsRefusedAndNothingIsLost() {
        env.hold(0, true);
        env.act(world -> world.data(AT).set(NOTE, "small"));
        assertThatThrownBy(() -> env.act(world -> world.data(AT).set(NOTE, "x".repeat(65_537))))
                .hasMessageContaining("no room");
        assertThatThrownBy(() -> env.act(world -> {
                    for (int i = 0; i < 40; i++) {
                        world.data(AT.chunk().block(i)).set(NOTE, "x".repeat(60_000));
                    }
                }))
                .hasMessageContaining("no room");
        assertThat(note()).contains("small");
    }

    @Test
    void aDamagedRecordOfTheWorldsDataIsKeptInQuarantine() {
        env.act(world -> world.data().set(NOTE, "old"));
        env.crash();
        byte[] damaged =
                env.store.corrupt(Table.STATE, env.store.keys(Table.STATE).get(0));
        env.start();
        env.act(world -> world.data().set(NOTE, "new"));
        assertThat(env.store.get(
                        Table.QUARANTINE, env.store.keys(Table.QUARANTINE).get(0)))
                .isEqualTo(damaged);
    }

    @Test
    void aChunkIsIdleOnceItHasGoneUnchangedForTheTimeOut() {
        Env quick = TestModule.env(setup -> {}, "simulation.idle_after=10s");
        ChunkPos marked = AT.chunk().plus(0, -1, 0);
        quick.hold(0, true);
        assertThat(quick.<Optional<Instant>>ask(world -> world.lastChange(AT.chunk())))
                .isEmpty();
        Instant edited = quick.now();
        quick.place("stone", AT);
        quick.run(Duration.ofSeconds(6));
        quick.act(world -> world.markChanged(marked));
        assertThat(quick.ask(GameWorld::idleChunks)).isEmpty();
        quick.crash();
        quick.start();
        quick.run(Duration.ofSeconds(6));
        assertThat(quick.ask(GameWorld::idleChunks)).containsExactly(AT.chunk());
        assertThat(quick.<Optional<Instant>>ask(world -> world.lastChange(AT.chunk())))
                .contains(Instant.ofEpochSecond(edited.getEpochSecond()));
    }

    private Optional<String> note() {
        return env.ask(world -> world.data(AT).get(NOTE));
    }

    private static List<Data> levels(GameWorld world) {
        return List.of(
                world.data(),
                world.players().get(0).data(),
                world.data(AT.chunk().column()),
                world.data(AT.chunk()),
                world.data(AT));
    }
}
