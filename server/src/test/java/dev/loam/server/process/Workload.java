package dev.loam.server.process;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.AdminException;
import dev.loam.server.ops.TicketRoutes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Builders and a stream of ticket changes, which run until the server goes, and remember what it promised them. */
final class Workload {
    /** Short, so that a crash also falls among snapshots. */
    static final String SNAPSHOTS_SOON = "saving.snapshot_delay=100ms";

    private final Bots bots;
    private final Set<String> added = new HashSet<>();
    private final Set<String> removed = new HashSet<>();

    /** Several workloads may share a server, and one must not add again what another has removed. */
    private final String ownerPrefix;

    private int owners;
    private CompletableFuture<JsonObject> building;
    private CompletableFuture<Void> ticketing;

    Workload(Path ledger) {
        bots = new Bots(ledger);
        ownerPrefix = ledger.getFileName() + "-";
    }

    /** Returns once edits are being acknowledged. */
    void start(ServerProcess server) throws IOException {
        AdminClient admin = server.admin();
        building = bots.start(server.data(), "build --bots 4 --rate 1000 --view 96 --seconds 600");
        ticketing = CompletableFuture.runAsync(() -> changeTickets(admin), task -> new Thread(task).start());
        ServerProcess.await("the first edit", () -> server.metric("loam_block_changes_total") > 0);
    }

    /** After the server has gone. Returns the builders' report. */
    JsonObject finish() {
        ticketing.join();
        return building.join();
    }

    /** Returns how many acknowledged edits were found. */
    long verify(ServerProcess server) throws IOException {
        List<String> owned = server.admin().get("/api/tickets", TicketRoutes.Listing.class).tickets().stream()
                .map(TicketRoutes.Entry::owner)
                .toList();
        assertThat(owned).containsAll(added).noneMatch(removed::contains);
        return bots.verify(server.data());
    }

    int ticketsVerified() {
        return added.size() + removed.size();
    }

    /** Every second ticket is removed again. One whose change got no answer is in neither set. */
    private void changeTickets(AdminClient admin) {
        try {
            while (true) {
                String owner = ownerPrefix + owners++;
                int x = owners % 4;
                admin.post(
                        "/api/tickets",
                        new TicketRoutes.Add(null, x, 0, owner, null, 0, null, true, null),
                        JsonObject.class);
                if (x % 2 == 0) {
                    added.add(owner);
                } else {
                    admin.delete("/api/tickets?x=" + x + "&z=0&owner=" + owner, JsonObject.class);
                    removed.add(owner);
                }
            }
        } catch (AdminException serverGone) {
            // That is how the stream ends.
        }
    }
}
