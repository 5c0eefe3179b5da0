package dev.loam.server.world.game;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.api.Key;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.fixture.TestModule;
import dev.loam.server.storage.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ColumnsTest {
    private static final Key<String> NOTE = Key.ofString("test:note");
    private static final Key<String> CLAIM = Key.ofString("test:claim").shared();
    private static final BlockPos AT = new BlockPos(37, 5, -60);
    private static final ColumnPos COLUMN = AT.chunk().column();

    private final List<Optional<String>> read = new ArrayList<>();
    private final Env env = TestModule.env(setup -> setup.block("reader")
            .onPlaced((world, at) -> read.add(world.data(at.chunk().column()).get(NOTE)))
            .onUpdate((world, at) -> read.add(world.data(COLUMN).get(NOTE))));

    @Test
    void sharedDataGoesOnceItIsOnDiskToThoseWhoHaveTheColumnInViewAndIsTakenBack() {
        MockClient ann = env.join("ann", AT);
        MockClient far = env.join("far", AT.plus(1000, 0, 0));
        env.writer.pause();
        var unused = env.admin().call(world -> {
            world.data(COLUMN).set(NOTE, "secret");
            world.data(COLUMN).set(CLAIM, "ann's");
            return true;
        });
        env.ticks(3);
        assertThat(heard(ann)).isEmpty();
        env.writer.resume();
        env.ticks(2);
        assertThat(heard(ann)).containsExactly("ann's");
        assertThat(heard(far)).isEmpty();

        far.teleport(AT.plus(40, 0, 0));
        ann.teleport(AT.plus(-1000, 0, 0));
        env.ticks(2);
        assertThat(heard(far)).containsExactly("ann's");
        assertThat(heard(ann)).containsExactly("");

        env.crash();
        env.start();
        MockClient back = env.join("cat", AT);
        env.tick();
        assertThat(heard(back)).containsExactly("ann's");
        env.act(world -> world.data(COLUMN).remove(CLAIM));
        assertThat(heard(back)).containsExactly("");
    }

    @Test
    void aColumnSharesOnlySoMuch() {
        env.join("ann", AT);
        assertThatThrownBy(() -> env.act(world -> world.data(COLUMN).set(CLAIM, "x".repeat(17_000))))
                .hasMessageContaining("a column may share");
    }

    @Test
    void theCallbacksOfAnEditFindTheDataOfAColumnThatWasNotLoaded() {
        store();
        env.place("reader", AT);
        assertThat(read).containsExactly(Optional.of("kept"));
    }

    @Test
    void anUpdateThatNeedsAColumnWaitsUntilItIsLoaded() {
        store();
        BlockPos reader = new BlockPos(5, 5, 5);
        env.hold(0, false);
        env.place("reader", reader);
        read.clear();
        env.act(world -> world.schedule(reader, 1));
        env.ticks(5);
        assertThat(read).isEmpty();
        env.join("ann", AT.plus(0, 0, -64));
        env.ticks(3);
        assertThat(read).containsExactly(Optional.of("kept"));
    }

    @Test
    void damageToTheListOfColumnsHidesNoData() {
        store();
        env.stop();
        assertThat(env.store.keys(Table.STATE)).hasSize(1);
        env.store.corrupt(Table.STATE, env.store.keys(Table.STATE).get(0));
        env.start();
        env.place("reader", AT);
        assertThat(read).containsExactly(Optional.of("kept"));
    }

    @Test
    void readingAColumnThatHasNoDataStoresNothingAndKeepsNothing() {
        MockClient ann = env.join("ann", AT);
        assertThat(env.<Optional<String>>ask(world -> world.data(COLUMN).get(NOTE)))
                .isEmpty();
        ann.leave();
        env.tick();
        env.runUntilUnloaded();
        assertThat(env.store.keys(Table.CHUNK)).isEmpty();
        assertThat(env.store.keys(Table.STATE)).isEmpty();
    }

    private void store() {
        MockClient ann = env.join("ann", AT);
        env.act(world -> world.data(COLUMN).set(NOTE, "kept"));
        ann.leave();
        env.runUntilUnloaded();
    }

    /** The values in each message about the column. */
    private static List<String> heard(MockClient client) {
        return client.takeMessages().stream()
                .filter(ServerMessage::hasColumnData)
                .map(ServerMessage::getColumnData)
                .peek(data ->
                        assertThat(ChunkPos.from(data.getColumn()).column()).isEqualTo(COLUMN))
                .map(data -> data.getDataList().stream()
                        .map(datum -> datum.getValue().toStringUtf8())
                        .collect(Collectors.joining(",")))
                .toList();
    }
}
