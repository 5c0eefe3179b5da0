package dev.loam.server.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.ColumnPos;
import dev.loam.server.api.GameWorld;
import dev.loam.server.fixture.Env;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.Write;
import dev.loam.server.storage.format.StateEntry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Two worlds on one store, of which only one runs at a time. */
class TicketRequestsTest {
    private static final ColumnPos PORTAL = new ColumnPos(40, -7);
    private static final ColumnPos GATE = new ColumnPos(3, 3);

    private final Env env = new Env(
            "worlds.space.tickets.columns_per_module=2",
            "worlds.moon.world.shape=planet",
            "worlds.moon.world.radius=1000");

    @Test
    void requestsOutliveACrashAndWaitForTheirWorldWithoutPilingUp() {
        for (int i = 0; i < 5; i++) {
            env.act(world -> ask(world, PORTAL));
        }
        env.act(world -> ask(world, GATE));
        assertThat(waiting()).hasSize(2);
        crashInto("main");
        env.act(world -> world.removeTicketIn("space", GATE, "test"));
        crashInto("space");
        assertThat(columns()).containsExactly(PORTAL);
        assertThat(waiting()).isEmpty();
        crashInto("space");
        assertThat(columns()).containsExactly(PORTAL);
    }

    @Test
    void aRequestThatIsWrittenAgainIsTakenOnce() throws StorageException {
        List<Write> commit = new ArrayList<>();
        env.store.listen(commit::addAll);
        env.act(world -> ask(world, PORTAL));
        List<Write> retry = List.copyOf(commit);
        crashInto("space");
        assertThat(env.await(env.admin().removeTicket(PORTAL, Ticket.ownerFor("admin", "test"))))
                .isTrue();
        crashInto("space");
        env.store.write(retry);
        assertThat(waiting()).hasSize(1);
        env.ticks(10);
        assertThat(columns()).isEmpty();
        assertThat(waiting()).isEmpty();
    }

    @Test
    void aRequestPastTheQuotaIsCountedAndDropped() {
        env.act(world -> List.of(PORTAL, GATE, new ColumnPos(9, 9)).forEach(column -> ask(world, column)));
        crashInto("space");
        assertThat(columns()).containsExactly(PORTAL, GATE);
        assertThat(env.count("loam.game.events", "event", "ticket_request_refused"))
                .isEqualTo(1);
        assertThat(waiting()).isEmpty();
    }

    @Test
    void onlySoManyRequestsWaitForAWorldThatDoesNotRunEvenAcrossARestart() throws StorageException {
        env.act(world -> IntStream.range(0, SentRequests.MAX_WAITING).forEach(x -> ask(world, new ColumnPos(x, 0))));
        assertThat(isAccepted(PORTAL)).isFalse();
        crashInto("main");
        env.act(world -> world.removeTicketIn("space", GATE, "test"));
        env.ticks(40);
        assertThat(isAccepted(PORTAL)).isFalse();
        assertThat(waiting()).hasSize(SentRequests.MAX_WAITING + 1);

        env.store.write(
                waiting().stream().map(key -> Write.delete(Table.STATE, key)).toList());
        env.ticks(40);
        assertThat(isAccepted(PORTAL)).isTrue();
    }

    @Test
    void aRequestThatRunsOverAPlanetsEdgeHoldsTheColumnBeyond() {
        env.act(world -> world.addTicketIn("moon", new ColumnPos(33, 0), "test", 0, GameWorld.TicketMode.TICK));
        crashInto("moon");
        assertThat(columns()).containsExactly(new ColumnPos(1, -15, 0));
    }

    private boolean isAccepted(ColumnPos column) {
        return env.ask(world -> {
            try {
                ask(world, column);
                return true;
            } catch (IllegalStateException full) {
                return false;
            }
        });
    }

    private static void ask(GameWorld world, ColumnPos column) {
        world.addTicketIn("space", column, "test", 0, GameWorld.TicketMode.TICK);
    }

    private void crashInto(String world) {
        env.crash();
        env.worldName = world;
        env.start();
        env.ticks(10);
    }

    private List<ColumnPos> columns() {
        return env.await(env.admin().tickets()).stream().map(Ticket::column).toList();
    }

    private List<byte[]> waiting() {
        byte[] prefix = new Keys("space").state(StateEntry.Kind.TICKET_REQUEST);
        return env.store.keys(Table.STATE).stream()
                .filter(key -> Arrays.equals(prefix, Arrays.copyOf(key, prefix.length)))
                .toList();
    }
}
