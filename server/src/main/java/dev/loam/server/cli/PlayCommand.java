package dev.loam.server.cli;

import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.AdminException;
import dev.loam.server.ops.Links;
import dev.loam.server.ops.PlaySite;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "play", description = "Print a link to the world in a browser. It logs in once, within ten minutes.")
final class PlayCommand extends ApiCommand {
    static final String DEFAULT_NAME = "player";

    @Parameters(paramLabel = "NAME", arity = "0..1", description = "The player's name (default: player).")
    String name = DEFAULT_NAME;

    @Option(
            names = "--scope",
            paramLabel = "S",
            split = ",",
            description = "What the player may do: edit, fly, teleport, or none (default: edit,fly).")
    @Nullable
    List<String> scopes;

    @Option(
            names = "--at",
            paramLabel = "URL",
            description = "Where browsers reach the WebSocket port, such as https://play.example.com.")
    @Nullable
    String at;

    @Override
    void run() throws AdminException {
        AdminClient api = server.connect();
        var order = new PlaySite.Order(name, TokenCommand.orNone(scopes));
        Links.Link link = api.post("/api/play/link", order, Links.Link.class);
        String origin = at == null ? api.serverInfo().webOrigin() : at.replaceFirst("/+$", "");
        output.print(new MapCommand.Link(PlaySite.url(origin, link)), MapCommand.Link::url);
    }
}
