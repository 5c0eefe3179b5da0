package dev.loam.server.cli;

import dev.loam.protocol.admin.AdminException;
import dev.loam.server.ops.StatusRoutes;
import picocli.CommandLine.Command;

@Command(name = "worlds", description = "List the server's worlds.")
final class WorldsCommand extends ApiCommand {
    @Override
    void run() throws AdminException {
        output.print(get("/api/worlds"), StatusRoutes.Listing.class, all -> {
            Table table = new Table("WORLD", "PLAYERS", "CHUNKS", "TICKETS");
            all.worlds()
                    .forEach(world ->
                            table.row(world.world(), world.players(), world.residentChunks(), world.tickets()));
            return table;
        });
    }
}
