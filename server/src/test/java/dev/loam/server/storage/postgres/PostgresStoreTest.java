package dev.loam.server.storage.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.server.DatabaseLink;
import dev.loam.server.Postgres;
import dev.loam.server.TestServer;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.StoreContract;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.UnreachableException;
import dev.loam.server.storage.WorldStore;
import dev.loam.server.storage.Write;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("system")
class PostgresStoreTest extends StoreContract {
    private static final UUID ONE = new UUID(0, 1);
    private static final UUID OTHER = new UUID(0, 2);
    private static final byte[] KEY = number(0);

    private final Postgres postgres = new Postgres();
    private DatabaseLink link;
    private Database database;
    private Lease lease = new Lease("main", null, 0);
    private WorldStore store;

    @BeforeEach
    void open() throws Exception {
        link = new DatabaseLink(postgres);
        connect(postgres.settings());
    }

    @AfterEach
    void close() throws IOException {
        database.close();
        link.close();
    }

    @Override
    protected WorldStore store() {
        return store;
    }

    @Override
    protected void reopen() throws Exception {
        database.close();
        connect(postgres.settings());
    }

    @Test
    void aFormerHolderCanNeitherWriteNorConfirmEvenIfTheLeaseComesBack() throws Exception {
        put(1);
        WorldStore former = store;
        for (UUID heir : List.of(OTHER, ONE)) {
            moveTo(heir);
            assertThatThrownBy(() -> former.write(
                            List.of(new Write(Table.CHUNK, KEY, number(2)), Write.delete(Table.STATE, KEY))))
                    .hasMessageContaining("has been lost");
            assertThatThrownBy(former::confirm).hasMessageContaining("has been lost");
            assertHolds(1);
        }
    }

    @Test
    void aLeaseMovesOnlyFromItsEpochAndOnlyByItsHolderWhileThatIsListed() throws Exception {
        Leases leases = new Leases(database);
        postgres.query("INSERT INTO loam_server VALUES ('" + ONE + "', 'f', now(), '1 hour', '{}')");

        assertThat(leases.expire(ONE)).isFalse();
        assertThat(leases.move(lease, OTHER, OTHER)).isFalse();
        postgres.query("UPDATE loam_server SET beat_at = now() - interval '2 hours'");
        assertThat(leases.expire(ONE)).isTrue();
        assertThat(leases.move(lease, OTHER, OTHER)).isTrue();
        assertThat(leases.move(lease, ONE, ONE)).isFalse();
    }

    @ParameterizedTest
    @EnumSource(DatabaseLink.Fault.class)
    void aWriteWhoseConnectionBrokeCanBeRepeatedAndNeverUndoesALaterOne(DatabaseLink.Fault fault) throws Exception {
        breakWrite(fault, 2);
        assertHolds(fault == DatabaseLink.Fault.UNANSWERED ? 2 : 1);

        eventually(() -> put(2));
        put(3);
        if (fault == DatabaseLink.Fault.LATE) {
            link.deliverLate();
        }
        assertHolds(3);
    }

    @Test
    void aLateWriteLandsWhenNothingHasOvertakenIt() throws Exception {
        breakWrite(DatabaseLink.Fault.LATE, 2);
        link.deliverLate();

        assertHolds(2);
    }

    @Test
    void aHolderThatFreezesInsideItsCommitDoesNotBlockTheTakeover() throws Exception {
        breakWrite(DatabaseLink.Fault.STUCK, 2);
        TestServer.until(() -> !postgres.query("""
                SELECT 1 FROM pg_stat_activity
                WHERE datname = current_database() AND backend_xid IS NOT NULL AND wait_event_type = 'Client'""").isEmpty());

        eventually(() -> moveTo(OTHER));
        assertHolds(1);
        put(3);
    }

    @Test
    void aWriteThatHangsFailsAndCanBeRepeated() throws Exception {
        postgres.query("""
                CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                  FOR i IN 1..1000 LOOP EXIT WHEN EXISTS (SELECT FROM loam_ban); PERFORM pg_sleep(0.05); END LOOP;
                  RETURN NEW;
                END $$;
                CREATE TRIGGER dawdle BEFORE INSERT ON loam_chunk FOR EACH ROW EXECUTE FUNCTION dawdle()""");
        store = PostgresStore.under(lease, database, Duration.ofMillis(200));

        assertThatThrownBy(() -> put(1)).hasMessageContaining("timed out");
        postgres.query("INSERT INTO loam_ban VALUES ('go', 'on')");
        eventually(() -> put(1));
        assertHolds(1);
    }

    @Test
    void aHeartbeatThatConnectsButCannotBeatCallsTheDatabaseAwayUntilItCan() throws Exception {
        postgres.query("ALTER TABLE loam_server RENAME TO hidden");
        Heartbeat.Listener listener = new Heartbeat.Listener() {
            @Override
            public String profile() {
                return "{}";
            }

            @Override
            public void surveyed(Heartbeat.Survey survey) {}
        };
        try (Heartbeat heartbeat = new Heartbeat(database, ONE, "folder", Duration.ofSeconds(5), listener)) {
            heartbeat.start();
            TestServer.until(() -> database.absence() != null);
            assertThatThrownBy(() -> put(1)).hasMessageContaining("loam_server");

            postgres.query("ALTER TABLE hidden RENAME TO loam_server");
            TestServer.until(() -> database.absence() == null);
        }
    }

    @Test
    void commitsWaitForTheDiskWhateverTheDatabasesDefault() throws Exception {
        String name = postgres.query("SELECT current_database()").get(0);
        for (String setting : List.of("off", "remote_apply")) {
            postgres.query("ALTER DATABASE " + name + " SET synchronous_commit = " + setting);
            reopen();
            assertThat(database.run(Sql.of("SHOW synchronous_commit"), row -> row.getString(1)))
                    .containsExactly(setting.equals("off") ? "on" : setting);
        }
    }

    @Test
    void aSeatIsOneServersUntilItIsFreedOrItsWorldMovesAndALateStatementChangesNothing() throws Exception {
        Seats seats = new Seats(database);
        Leases leases = new Leases(database);
        leases.declare(List.of("space"));
        leases.move(new Lease("space", null, 0), OTHER, OTHER);
        Lease space = new Lease("space", OTHER, 1);

        assertThat(seats.take("ada", lease, 5)).isTrue();
        assertThat(seats.take("ada", lease, 4)).isFalse();
        seats.free("ada", ONE, 4);
        assertThat(seats.take("ada", space, 9)).isFalse();
        seats.free("ada", ONE, 5);
        assertThat(seats.take("ada", space, 10)).isTrue();
        assertThat(seats.take("ada", lease, 6)).isFalse();
        leases.move(space, null, OTHER);
        assertThat(seats.take("ada", space, 11)).isFalse();
        assertThat(seats.take("ada", lease, 7)).isTrue();
    }

    @Test
    void aRecordIsHandedOverOnlyFromItsSeatAndOnlyAsItWasRead() throws Exception {
        Seats seats = new Seats(database);
        List<byte[]> key = List.of(Keys.player("ada"));
        store.write(List.of(new Write(Table.PLAYER, key.get(0), number(1))));

        assertThat(seats.handOver("ada", ONE, 1, number(1), number(2))).isFalse();
        seats.take("ada", lease, 2);
        assertThat(seats.handOver("ada", ONE, 2, number(7), number(2))).isFalse();
        seats.take("ada", lease, 3);
        assertThat(seats.handOver("ada", ONE, 3, number(1), number(2))).isTrue();
        assertThat(store.read(Table.PLAYER, key)).containsExactly(number(2));
        assertThat(seats.of("ada")).isEmpty();
    }

    @Test
    void serversThatStartTogetherMakeTheTablesOnceAndANewerFormatIsRefused() {
        Postgres fresh = new Postgres();
        Callable<Void> start = () -> {
            Database.open(Postgres.config(fresh.settings())).close();
            return null;
        };
        List<FutureTask<Void>> starts =
                Stream.generate(() -> new FutureTask<>(start)).limit(4).toList();
        starts.forEach(task -> new Thread(task).start());
        assertThat(starts).allSatisfy(task -> task.get(1, TimeUnit.MINUTES));

        fresh.query("UPDATE loam_setting SET value = '999' WHERE name = 'format'");
        assertThatThrownBy(start::call).hasMessageContaining("format version 999");
    }

    private void connect(List<String> settings) throws StorageException {
        database = Database.open(Postgres.config(settings));
        new Leases(database).declare(List.of("main"));
        moveTo(ONE);
    }

    private void moveTo(UUID heir) throws StorageException {
        assertThat(new Leases(database).move(lease, heir, heir)).isTrue();
        lease = new Lease("main", heir, lease.epoch() + 1);
        store = PostgresStore.under(lease, database, Database.PATIENCE);
    }

    private void breakWrite(DatabaseLink.Fault fault, int value) throws Exception {
        database.close();
        connect(link.settings());
        put(1);
        CompletableFuture<Void> struck = link.onNextCommit(fault);
        assertThatThrownBy(() -> put(value)).isInstanceOf(UnreachableException.class);
        TestServer.await(struck);
    }

    private void put(int value) throws StorageException {
        store.write(List.of(new Write(Table.CHUNK, KEY, number(value)), new Write(Table.STATE, KEY, number(value))));
    }

    private void assertHolds(int value) throws StorageException {
        assertThat(store.read(Table.CHUNK, List.of(KEY))).containsExactly(number(value));
        assertThat(store.read(Table.STATE, List.of(KEY))).containsExactly(number(value));
    }

    private static void eventually(ThrowingRunnable action) {
        Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .ignoreException(UnreachableException.class)
                .untilAsserted(action);
    }
}
