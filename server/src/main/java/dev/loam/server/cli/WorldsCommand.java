package dev.loam.server.cli;

import com.google.gson.JsonObject;
import dev.loam.protocol.admin.AdminException;
import dev.loam.protocol.admin.Json;
import dev.loam.server.ops.StatusRoutes;
import dev.loam.server.world.WorldStatus;
import picocli.CommandLine.Command;

@Command(name = "worlds", description = "List the server's worlds.")
final class WorldsCommand extends ApiCommand {
    @Override
    void run() throws AdminException {
        output.print(get("/api/worlds"), StatusRoutes.Listing.class, all -> {
            Table table = new Table("WORLD", "PLAYERS", "CHUNKS", "TICKETS");
            for (JsonObject world : all.worlds()) {
                WorldStatus now = Json.GSON.fromJson(world, WorldStatus.class);
                table.row(world.get("world").getAsString(), now.players(), now.residentChunks(), now.tickets());
            }
            return table;
        });
    }
}
