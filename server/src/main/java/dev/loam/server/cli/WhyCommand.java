package dev.loam.server.cli;

import dev.loam.protocol.admin.AdminException;
import dev.loam.server.ops.BlockRoutes.Point;
import dev.loam.server.ops.BlockRoutes.Why;
import dev.loam.server.ops.TicketRoutes;
import picocli.CommandLine.Command;

@Command(name = "why", description = "List what holds a block's chunk in memory.")
final class WhyCommand extends AtBlock {
    @Override
    void run() throws AdminException {
        output.print(getHere("/api/why"), Why.class, WhyCommand::table);
    }

    private static Table table(Why why) {
        Point chunk = why.chunk();
        Table table = new Table(
                        "chunk", chunk.x() + "," + chunk.y() + "," + chunk.z() + FaceOption.suffix(chunk.face()))
                .row("state", why.state());
        why.players().forEach(name -> table.row("player", name));
        for (TicketRoutes.Entry ticket : why.tickets()) {
            String reason = ticket.reason().isEmpty() ? "" : ": " + ticket.reason();
            table.row(
                    "ticket",
                    ticket.owner() + " on column " + ticket.x() + "," + ticket.z() + FaceOption.suffix(ticket.face())
                            + reason);
        }
        why.game().forEach(reason -> table.row("game", reason));
        if (why.changesSinceSave() > 0) {
            table.row("changes since its snapshot", why.changesSinceSave());
        }
        if (why.pendingRequests() > 0) {
            table.row("waiting requests", why.pendingRequests());
        }
        boolean held = !why.players().isEmpty()
                || !why.tickets().isEmpty()
                || !why.game().isEmpty()
                || why.changesSinceSave() > 0
                || why.pendingRequests() > 0;
        return held ? table : table.row("held by", "nothing");
    }
}
