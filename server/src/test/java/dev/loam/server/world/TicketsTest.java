package dev.loam.server.world;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.protocol.ColumnPos;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MemoryStore.WriteFault;
import dev.loam.server.storage.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class TicketsTest {
    private static final int LAYERS = 24;
    private static final ColumnPos FARM = new ColumnPos(-7, 1L << 40);

    private final Env env = new Env("loading.cache_size=0", "tickets.max=3", "tickets.max_columns=14");

    @Test
    void aColumnStaysUntilItsLastOwnerLetsGo() {
        add(ticket("ann", 1));
        add(ticket("bob", 0));
        assertThat(resident()).isEqualTo(5 * LAYERS);
        assertThat(env.await(env.admin().removeTicket(FARM, "ann"))).isTrue();
        assertThat(env.await(env.admin().removeTicket(FARM, "ann"))).isFalse();
        assertThat(resident()).isEqualTo(LAYERS);
        env.await(env.admin().removeTicket(FARM, "bob"));
        assertThat(resident()).isZero();
    }

    @Test
    void aTicketBeyondTheBorderIsRefused() {
        Env bordered = new Env("world.border=100");
        Ticket beyond = new Ticket(new ColumnPos(4, 0), "ann", "", 0, true, null);

        bordered.hold(3, false);
        assertThatThrownBy(() -> bordered.await(bordered.admin().addTicket(beyond)))
                .hasMessageContaining("outside the world");
    }

    @Test
    void onlyPersistentTicketsLoadAfterACrashAndTheyNeedNoLogin() {
        add(ticket("ann", 0));
        add(ticket("bob", 1));
        add(new Ticket(FARM, "bob", "now transient", 1, false, null));
        env.crash();
        env.start();
        assertThat(resident()).isEqualTo(LAYERS);
        assertThat(env.await(env.admin().tickets())).containsExactly(ticket("ann", 0));
    }

    @Test
    void aTicketExpiresWhetherOrNotTheServerIsRunning() {
        add(new Ticket(FARM, "ann", "", 1, true, env.now().plusSeconds(5)));
        add(new Ticket(FARM, "bob", "", 0, true, env.now().plusSeconds(60)));
        env.run(Duration.ofSeconds(4));
        assertThat(resident()).isEqualTo(5 * LAYERS);
        env.run(Duration.ofSeconds(1));
        assertThat(resident()).isEqualTo(LAYERS);
        env.crash();
        env.advance(TimeUnit.MINUTES.toNanos(1));
        env.start();
        assertThat(resident()).isZero();
        assertThat(env.store.keys(Table.TICKET)).isEmpty();
    }

    @Test
    void renewingATicketPutsOffItsExpiryAndLoadsNothingAgain() {
        add(new Ticket(FARM, "ann", "", 0, true, env.now().plusSeconds(1)));
        add(ticket("ann", 0));
        env.run(Duration.ofSeconds(2));
        assertThat(resident()).isEqualTo(LAYERS).isEqualTo(InterestTest.loads(env));
    }

    @Test
    void aRefusalNamesTheLimitAndAReplacementCountsOnce() {
        add(ticket("ann", 2));
        assertThatThrownBy(() -> add(ticket("bob", 1))).hasMessageContaining("tickets.max_columns is 14");
        add(ticket("ann", 1));
        add(ticket("bob", 1));
        add(ticket("cat", 0));
        assertThatThrownBy(() -> add(ticket("dan", 0))).hasMessageEndingWith("the limit set by tickets.max");
        add(ticket("cat", 0));
        assertThat(env.await(env.admin().tickets())).hasSize(3);
    }

    @Test
    void ticketsMayNotFillTheMemory() {
        Env small = new Env(1 << 20);
        assertThatThrownBy(() -> small.await(small.admin().addTicket(ticket("ann", 10))))
                .hasMessageContaining("memory");
    }

    @Test
    void aTicketIsAnsweredOnceDurableAndRefusedWhileWritesFail() {
        env.store.failWrites(() -> WriteFault.BEFORE_APPLYING);
        var first = env.admin().addTicket(ticket("ann", 0));
        env.ticks(10);
        assertThat(first).isNotDone();
        assertThatThrownBy(() -> add(ticket("bob", 0))).hasMessageContaining("cannot write");
        env.store.heal();
        env.await(first);
        assertThat(env.store.keys(Table.TICKET)).hasSize(1);
    }

    @Test
    void anExpiryThatCannotBeStoredIsRefusedBeforeItReachesTheWorld() {
        for (Instant expiry : List.of(Instant.MAX, Instant.MIN, Instant.EPOCH)) {
            assertThatThrownBy(() -> new Ticket(FARM, "ann", "", 0, true, expiry))
                    .hasMessageContaining("expires");
        }
    }

    private static Ticket ticket(String owner, int radius) {
        return new Ticket(FARM, owner, "a farm", radius, true, null);
    }

    private void add(Ticket ticket) {
        env.await(env.admin().addTicket(ticket));
    }

    private long resident() {
        env.ticks(2);
        return env.status().residentChunks();
    }
}
