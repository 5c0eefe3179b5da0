package dev.loam.server.cli;

import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.AdminException;
import dev.loam.server.ops.Links;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "map", description = "Print a link to the live map. It logs in once, within ten minutes.")
final class MapCommand extends ApiCommand {
    @Mixin
    WorldOption world = new WorldOption();

    record Link(String url) {}

    @Override
    void run() throws AdminException {
        AdminClient api = server.connect();
        String code = api.post(world.path("/api/map/link"), Map.of(), Links.Link.class)
                .code();
        output.print(new Link(api + world.path("/") + "#code=" + code), Link::url);
    }
}
