package dev.loam.server.cli;

import dev.loam.protocol.admin.AdminException;
import dev.loam.server.ops.ClusterRoutes;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands about the servers that share a database. */
final class ClusterCommands {
    private ClusterCommands() {}

    @Command(name = "servers", description = "List the servers on this server's database, and the worlds of each.")
    static final class Servers extends ApiCommand {
        @Override
        void run() throws AdminException {
            output.print(get("/api/servers"), ClusterRoutes.Listing.class, all -> {
                Table table = new Table("SERVER", "ADDRESS", "STATE", "PLAYERS", "WORLDS");
                all.servers()
                        .forEach(each -> table.row(
                                each.name() + (each.self() ? " *" : ""),
                                each.address(),
                                each.state(),
                                each.players(),
                                String.join(" ", each.worlds())));
                return table;
            });
        }
    }

    @Command(
            name = "drain",
            description = {
                "Hand this server's worlds and players to other servers, and return once those run them.",
                "Until it restarts, it then takes a world only if no other server can."
            })
    static final class Drain extends ApiCommand {
        @Option(names = "--undo", description = "Take worlds again.")
        boolean undo;

        @Override
        void run() throws AdminException {
            if (undo) {
                output.print(delete("/api/drain"), Object.class, nothing -> "The server takes worlds again.");
                return;
            }
            output.print(
                    post("/api/drain", Map.of()),
                    ClusterRoutes.Drained.class,
                    drained -> drained.moved().isEmpty()
                            ? "Drained: the server had no world."
                            : "Drained in %s s: %s."
                                    .formatted(
                                            drained.seconds(),
                                            drained.moved().stream()
                                                    .map(move -> move.world() + " to " + move.to())
                                                    .collect(Collectors.joining(", "))));
        }
    }
}
