package dev.loam.server.world.game;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.api.Data;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Key;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.fixture.TestModule;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the game may do while much waits for the disk, and what counts as waiting. */
class BacklogTest {
    private static final Key<String> NOTE = Key.ofString("test:note");
    private static final BlockPos AT = new BlockPos(5, 5, 5);
    private static final ChunkPos FAR = new ChunkPos(50, 0, 0);

    @Test
    void whatALeaveAndAnUnloadWriteIsKeptThoughTheBacklogIsFull() {
        Env env = TestModule.env(setup -> {
            setup.onLeave((world, player) -> player.data().set(NOTE, "left"));
            setup.onChunkUnload((world, chunk) -> world.data(chunk).set(NOTE, "unloaded"));
        });
        env.join("ann", AT);
        env.hold(FAR.x(), true);
        env.ticks(2);
        fillBacklog(env);
        env.world().stop();
        env.settle();
        env.writer.resume();
        env.stop();

        env.start();
        env.join("ann");
        env.tick();
        assertThat(env.<List<Optional<String>>>ask(world -> List.of(
                        world.players().get(0).data().get(NOTE), world.data(FAR).get(NOTE))))
                .containsExactly(Optional.of("left"), Optional.of("unloaded"));
    }

    @Test
    void whileStorageStallsOnlyTheChunksThatAreOwedAnUnloadEventStayInMemory() {
        Env env = TestModule.env(
                setup -> setup.onChunkUnload((world, chunk) -> world.data().set(NOTE, chunk.toString())));
        MockClient ann = env.join("ann", AT);
        env.ticks(2);
        ann.teleport(AT.plus(1024, 0, 0));
        env.ticks(5);
        long view = env.status().residentChunks();
        stallWriter(env);
        env.run(Duration.ofSeconds(2));

        for (int jump = 2; jump < 6; jump++) {
            ann.teleport(AT.plus(1024L * jump, 0, 0));
            env.ticks(3);
        }
        assertThat(env.status().residentChunks()).isEqualTo(2 * view);

        env.writer.resume();
        env.runUntil(() -> env.status().residentChunks() == view);
    }

    @Test
    void aMoveWhoseCheckWritesIsRefusedWhileTheBacklogIsFull() {
        Env env = TestModule.env(
                setup -> setup.beforeMove((world, player, to) -> player.data().set(NOTE, to.toString())));
        MockClient ann = env.join("ann", AT);
        fillBacklog(env);
        ann.teleport(AT.plus(1, 0, 0));
        env.tick();
        assertThat(ann.corrections()).isEqualTo(1);
    }

    @Test
    void aMoveWhoseCheckSetsABlockIsRefusedToo() {
        Env env = TestModule.env(setup -> {
            int stone = setup.blockId("stone");
            setup.beforeMove((world, player, to) -> world.setBlock(to.block(), stone));
        });
        MockClient ann = env.join("ann", AT);
        ann.teleport(AT.plus(1, 0, 0));
        env.tick();
        assertThat(ann.corrections()).isZero();

        fillBacklog(env);
        ann.teleport(AT.plus(2, 0, 0));
        env.tick();
        assertThat(ann.corrections()).isEqualTo(1);
    }

    @Test
    void loggingInAgainCannotAddLeavesWithoutEndToAFullBacklog() {
        Env env = TestModule.env(setup -> {});
        env.join("ann", AT);
        fillBacklog(env);
        assertThat(env.join("ann").dropped()).isEqualTo(Disconnect.Reason.OVERLOADED);
    }

    @Test
    void sharedWorldDataWeighsOnceHoweverManyAreSentIt() {
        Env env = TestModule.env(setup -> {});
        List<MockClient> players =
                IntStream.range(0, 12).mapToObj(i -> env.join("player" + i, AT)).toList();
        stallWriter(env);
        var unused = env.admin().call(world -> fill(world.data(), 50, 'a'));
        var edit = players.get(0).edit(MockClient.set(AT, env.id("stone")));
        env.tick();
        env.writer.resume();
        assertThat(env.await(edit)).isEqualTo(EditResult.Status.COMMITTED);
        env.ticks(5);
        assertThat(players).allMatch(player -> values(player).size() == 50);
    }

    @Test
    void aClientThatIsBehindSkipsToTheLatestOfTheWorldsData() {
        Env env = TestModule.env(setup -> {});
        MockClient ann = env.join("ann", AT);
        env.tick();
        ann.link.setStalled(true);
        for (char letter = 'a'; letter <= 'e'; letter++) {
            char next = letter;
            env.ask(world -> fill(world.data(), 50, next));
        }
        ann.link.setStalled(false);
        env.ticks(5);
        assertThat(values(ann))
                .hasSizeLessThan(100)
                .filteredOn(letter -> letter == 'e')
                .hasSize(50);
    }

    /** Leaves a commit in flight, so that all that follows waits behind it. */
    private static void stallWriter(Env env) {
        env.writer.pause();
        var unused = env.admin().call(world -> {
            world.data().set(NOTE, "in flight");
            return true;
        });
        env.tick();
    }

    private static void fillBacklog(Env env) {
        stallWriter(env);
        var unused = env.admin().call(BacklogTest::talkTooMuch);
        env.tick();
        var refused = env.admin().call(world -> true);
        env.settle();
        assertThat(refused).as("the backlog is full").isCompletedExceptionally();
    }

    private static boolean talkTooMuch(GameWorld world) {
        for (int i = 0; i < 520; i++) {
            world.players().get(0).send("test:noise", new byte[64 << 10]);
        }
        return true;
    }

    private static boolean fill(Data data, int keys, char letter) {
        String value = String.valueOf(letter).repeat(60_000);
        IntStream.range(0, keys).forEach(i -> data.set(Key.ofString("test:" + i).shared(), value));
        return true;
    }

    /** The first letter of each value of the world's that has come. */
    private static List<Character> values(MockClient client) {
        return client.takeMessages().stream()
                .map(ServerMessage::getWorldData)
                .flatMap(changes -> changes.getDataList().stream())
                .map(datum -> (char) datum.getValue().byteAt(0))
                .toList();
    }
}
