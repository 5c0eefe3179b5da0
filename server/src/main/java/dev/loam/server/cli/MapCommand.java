package dev.loam.server.cli;

import dev.loam.protocol.admin.AdminException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "map", description = "Print a link to the live map. It holds the admin token, so keep it to yourself.")
final class MapCommand extends ApiCommand {
    @Mixin
    WorldOption world = new WorldOption();

    record Link(String url) {}

    @Override
    void run() throws AdminException {
        get(world.path("/api/status")); // A wrong token or world is better refused here than in the browser.
        output.print(new Link(server.connect().linkTo(world.path("/"))), Link::url);
    }
}
