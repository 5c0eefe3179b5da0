package dev.loam.server.cli;

import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.AdminException;
import dev.loam.server.ops.TicketRoutes;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "ticket",
        description = "Keep columns of chunks loaded while no player is near.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {TicketCommand.Add.class, TicketCommand.Remove.class, TicketCommand.Show.class})
final class TicketCommand {
    private static final String ROUTE = "/api/tickets";

    private TicketCommand() {}

    static Table table(List<TicketRoutes.Entry> tickets) {
        boolean faces = tickets.stream().anyMatch(ticket -> ticket.face() != null);
        Table table = new Table(faces ? "FACE" : null, "CX", "CZ", "OWNER", "RADIUS", "KIND", "EXPIRES", "REASON");
        for (TicketRoutes.Entry ticket : tickets) {
            table.row(
                    ticket.face(),
                    ticket.x(),
                    ticket.z(),
                    ticket.owner(),
                    ticket.radius(),
                    (ticket.persistent() ? "persistent" : "transient") + (ticket.loadOnly() ? ", load only" : ""),
                    Objects.requireNonNullElse(ticket.expiresAt(), "never"),
                    ticket.reason());
        }
        return table;
    }

    /** A column and an owner identify a ticket. */
    abstract static class OneTicket extends ApiCommand {
        @Parameters(index = "0", paramLabel = "CX", description = "The column's x: a block's x / 32, rounded down.")
        long x;

        @Parameters(index = "1", paramLabel = "CZ", description = "The column's z.")
        long z;

        @Option(names = "--owner", paramLabel = "O", required = true, description = "Whose ticket it is (required).")
        String owner = "";

        @Mixin
        FaceOption face = new FaceOption();

        @Mixin
        WorldOption world = new WorldOption();
    }

    @Command(name = "add", description = "Add a ticket, in place of any that its owner has on that column.")
    static final class Add extends OneTicket {
        @Option(names = "--reason", paramLabel = "R", description = "A note for whoever lists the tickets.")
        String reason = "";

        @Option(names = "--radius", paramLabel = "N", description = "Also hold the columns within N (default: 0).")
        int radius;

        @Option(names = "--ttl", paramLabel = "TIME", description = "Expire after this long, such as 90s or 7d.")
        @Nullable
        Duration ttl;

        @Option(names = "--transient", description = "Do not outlast this run of the server.")
        boolean forThisRun;

        @Option(names = "--load-only", description = "Keep the columns in memory, but do not run the game in them.")
        boolean loadOnly;

        @Override
        void run() throws AdminException {
            var add = new TicketRoutes.Add(
                    face.given,
                    x,
                    z,
                    owner,
                    reason,
                    radius,
                    ttl == null ? null : ttl.toSeconds(),
                    !forThisRun,
                    loadOnly);
            output.print(post(world.path(ROUTE), add), TicketRoutes.Entry.class, added -> table(List.of(added)));
        }
    }

    @Command(name = "remove", description = "Remove one owner's ticket from a column.")
    static final class Remove extends OneTicket {
        @Override
        void run() throws AdminException {
            output.print(
                    delete(world.path(ROUTE) + "&x=" + x + "&z=" + z + face.argument() + "&owner="
                            + AdminClient.encode(owner)),
                    answer -> "Removed the ticket of " + Text.escape(owner) + " on column " + x + "," + z
                            + FaceOption.suffix(face.given) + ".");
        }
    }

    @Command(name = "list", description = "List the tickets.")
    static final class Show extends ApiCommand {
        @Option(names = "--owner", paramLabel = "O", description = "Only this owner's.")
        @Nullable
        String owner;

        @Option(names = "--count", description = "Print only how many there are.")
        boolean count;

        @Mixin
        WorldOption world = new WorldOption();

        @Override
        void run() throws AdminException {
            String filter = owner == null ? "" : "&owner=" + AdminClient.encode(owner);
            if (count) {
                output.print(
                        get(world.path(ROUTE + "/count") + filter),
                        TicketRoutes.Count.class,
                        TicketRoutes.Count::count);
            } else {
                output.print(get(world.path(ROUTE) + filter), TicketRoutes.Listing.class, all -> table(all.tickets()));
            }
        }
    }
}
