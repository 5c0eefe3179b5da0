package dev.loam.server.cli;

import com.google.gson.JsonObject;
import dev.loam.protocol.admin.AdminException;
import dev.loam.protocol.admin.Json;
import dev.loam.server.ops.StatusRoutes.Faces;
import dev.loam.server.ops.StatusRoutes.Status;
import dev.loam.server.world.WorldStatus;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "status", description = "Show how the server is doing.")
final class StatusCommand extends ApiCommand {
    @Mixin
    WorldOption world = new WorldOption();

    @Override
    void run() throws AdminException {
        output.print(get(world.path("/api/status")), JsonObject.class, StatusCommand::table);
    }

    private static Table table(JsonObject json) {
        Status status = Json.GSON.fromJson(json, Status.class);
        WorldStatus now = Json.GSON.fromJson(json, WorldStatus.class);
        String memory = mebibytes(now.neededBytes()) + " needed of " + mebibytes(now.budgetBytes());
        Faces faces = status.planet();
        Table table = new Table("world", status.world());
        if (faces != null) {
            table.row(
                    "planet",
                    "radius " + faces.radius() + "; x and z go from " + faces.faceMin() + " to "
                            + (faces.faceMin() + faces.faceSize() - 1) + " on each face");
        }
        return table.row("up", Durations.format(status.uptimeSeconds()) + ", " + now.ticks() + " ticks")
                .row("players", now.players())
                .row("view distance", status.viewDistance() + " blocks")
                .row("resident chunks", now.residentChunks() + " in " + mebibytes(now.residentBytes()))
                .row("of which cache", mebibytes(now.cachedBytes()))
                .row("queued chunks", now.queuedChunks())
                .row("dirty chunks", now.dirtyChunks())
                .row("tickets", now.tickets())
                .row("memory", now.shortOfMemory() ? "SHORT: " + memory : memory)
                .row("oldest unsaved edit", String.format(Locale.ROOT, "%.2f s", now.oldestUnsavedEditSeconds()))
                .row("storage", now.storageFailure() == null ? "ok" : "FAILING: " + now.storageFailure());
    }

    private static String mebibytes(long bytes) {
        return String.format(Locale.ROOT, "%.1f MiB", bytes / (double) (1 << 20));
    }
}
