package dev.loam.server.process;

import static dev.loam.server.process.ServerProcess.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.v1.EditResult;
import dev.loam.server.DatabaseLink;
import dev.loam.server.Postgres;
import dev.loam.server.TestServer;
import dev.loam.server.ops.PlayerRoutes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Three server processes on one database, with builders at work. After each fault the builders must carry on, all that
 * was acknowledged must be there, and the database's own record must show one writer in each epoch.
 */
@Tag("system")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ThreeServersTest {
    private static final int BUILDERS = 4;

    private static final String AUDIT = """
            CREATE TABLE audit (epoch bigint, writer text, PRIMARY KEY (epoch, writer));
            CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
              INSERT INTO audit SELECT epoch, current_setting('test.server') FROM loam_lease ON CONFLICT DO NOTHING;
              RETURN NULL;
            END $$;
            CREATE TRIGGER audit AFTER INSERT OR UPDATE OR DELETE ON loam_journal FOR EACH ROW EXECUTE FUNCTION audit();
            CREATE TRIGGER audit AFTER INSERT OR UPDATE OR DELETE ON loam_chunk FOR EACH ROW EXECUTE FUNCTION audit()""";

    private final Map<ServerProcess, DatabaseLink> servers = new LinkedHashMap<>();
    private Postgres postgres;
    private Bots bots;
    private CompletableFuture<JsonObject> building;
    private ServerProcess owner;
    private ServerProcess firstOwner;

    @BeforeAll
    void startAll(@TempDir Path scratch) throws Exception {
        postgres = new Postgres();
        bots = new Bots(scratch.resolve("ledger"));
        for (String name : List.of("a", "b", "c")) {
            DatabaseLink link = new DatabaseLink(postgres);
            ServerProcess server =
                    new ServerProcess(scratch.resolve(name), Workload.SNAPSHOTS_SOON, "cluster.name=" + name);
            servers.put(server, link);
            server.storeIn(folder -> link.settings("&options=-c%20test.server=" + name));
            server.launch(scratch.resolve(name).resolve("data"));
        }
        servers.keySet().forEach(ServerProcess::awaitReady);
        postgres.query(AUDIT);
        any().admin().post("/api/tickets", Map.of("x", 90, "z", 90, "owner", "farm"), JsonObject.class);
    }

    @AfterAll
    void stopAll() throws IOException {
        servers.keySet().forEach(ServerProcess::close);
        for (DatabaseLink link : servers.values()) {
            link.close();
        }
    }

    @BeforeEach
    void startBuilding() throws Exception {
        for (ServerProcess server : servers.keySet()) {
            if (!server.isAlive()) {
                server.start(server.data());
            }
        }
        building = bots.start(any().data(), "build --bots " + BUILDERS + " --rate 400 --view 96 --seconds 900");
        awaitBuilding(servers.keySet());
        firstOwner = owner;
    }

    @AfterEach
    void verify() throws Exception {
        await("the builders' end", () -> {
            for (PlayerRoutes.Entry player : owner.admin()
                    .get("/api/players", PlayerRoutes.Listing.class)
                    .players()) {
                owner.admin().post("/api/kick", Map.of("name", player.name()), JsonObject.class);
            }
            return building.isDone();
        });
        JsonObject report = building.join();

        assertThat(report.getAsJsonObject("disconnect_reasons").keySet()).containsExactly("kicked");
        assertThat(report.get("mismatches").getAsInt())
                .as("%s", report.get("problems"))
                .isZero();
        if (owner != firstOwner) {
            assertThat(report.getAsJsonObject("reconnect_ms").get("count").getAsInt())
                    .isGreaterThanOrEqualTo(BUILDERS);
        }
        assertThat(bots.verify(owner.data())).isPositive();
        assertThat(owner.admin().get("/api/tickets", JsonObject.class).toString())
                .contains("farm");
        assertThat(postgres.query("SELECT count(*) FROM audit GROUP BY epoch")).containsOnly("1");
        for (ServerProcess server : servers.keySet()) {
            assertThat(server.log()).doesNotContain("qzx", "\n    at ");
        }
    }

    @Test
    void whenTheOwnerIsKilledAnotherTakesOver() throws Exception {
        owner.kill();

        awaitBuilding(standbys());
    }

    @Test
    void anOwnerThatIsToldToStopHandsOverAndExitsCleanly() throws Exception {
        assertThat(owner.terminate()).as(owner.log()).isZero();

        awaitBuilding(standbys());
    }

    @Test
    void anOwnerThatWakesAfterItsLeaseHasGoneNeitherWritesNorAcknowledges() throws Exception {
        ServerProcess sleeper = owner;
        BlockPos at = new BlockPos(0, 300, 0);
        try (WorldClient loyal = TestServer.await(sleeper.player("loyal")
                .start(Position.standingIn(at))
                .reconnectFor(Duration.ZERO)
                .connect())) {
            TestServer.await(loyal.wholeView());
            CompletableFuture<EditResult> edit;
            sleeper.signal("STOP");
            try {
                awaitBuilding(standbys());
                edit = loyal.setBlock(at, loyal.world().blockId("stone"));
            } finally {
                sleeper.signal("CONT");
            }

            EditResult answer = TestServer.await(edit.exceptionally(cutOff -> EditResult.getDefaultInstance()));
            assertThat(answer.getStatus()).isNotEqualTo(EditResult.Status.COMMITTED);
        }
        await(
                "the sleeper's letting go",
                () -> sleeper.metric("loam_cluster_worlds") == 0
                        && sleeper.get("/readyz").status() == 200);
        assertThat(sleeper.admin()
                        .get("/api/block?x=0&y=300&z=0", JsonObject.class)
                        .toString())
                .contains("air");
    }

    @Test
    void whenTheDatabaseCrashesAndComesBackAllResumes() throws Exception {
        postgres.crash();
        try {
            for (ServerProcess server : servers.keySet()) {
                await("the outage's being noticed", () -> server.get("/readyz").status() == 503);
            }
            await(
                    "a refusal",
                    () -> owner.metric("loam_edits_total{result=\"storage_unavailable\",world=\"main\"}") > 0);
        } finally {
            postgres.start();
        }

        servers.keySet().forEach(ServerProcess::awaitReady);
        awaitBuilding(servers.keySet());
    }

    @Test
    void aConnectionThatBreaksDuringACommitLosesNothing() throws Exception {
        for (DatabaseLink.Fault fault : DatabaseLink.Fault.values()) {
            DatabaseLink link = servers.get(owner);
            TestServer.await(link.onNextCommit(fault));
            awaitBuilding(servers.keySet());
            if (fault == DatabaseLink.Fault.LATE) {
                link.deliverLate();
            }
        }
    }

    /** Returns once one of these servers has all the builders, and has made hundreds of their changes durable. */
    private void awaitBuilding(Collection<ServerProcess> candidates) throws IOException {
        await("an owner with all the builders", () -> {
            assertThat(building).isNotDone();
            for (ServerProcess server : candidates) {
                if (server.get("/metrics").body().contains("loam_players{world=\"main\"} " + BUILDERS + ".0")) {
                    owner = server;
                    return true;
                }
            }
            return false;
        });
        double before = owner.metric("loam_block_changes_total");
        await("more edits", () -> owner.metric("loam_block_changes_total") > before + 800);
    }

    private List<ServerProcess> standbys() {
        return servers.keySet().stream().filter(server -> server != owner).toList();
    }

    private ServerProcess any() {
        return servers.keySet().iterator().next();
    }
}
