package dev.loam.server.cli;

import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.AdminException;
import dev.loam.protocol.admin.ServerInfo;
import dev.loam.server.ops.PlaySite;
import io.netty.util.NetUtil;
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
        PlaySite.Link link = api.post("/api/play/link", order, PlaySite.Link.class);
        String origin = at == null ? origin(api.serverInfo()) : at.replaceFirst("/+$", "");
        output.print(new MapCommand.Link(url(origin, link)), MapCommand.Link::url);
    }

    static String origin(ServerInfo info) {
        return (info.gameTls() ? "https://" : "http://")
                + NetUtil.toSocketAddressString(info.gameHost(), info.websocketPort());
    }

    static String url(String origin, PlaySite.Link link) {
        return origin + "/play#code=" + link.code();
    }
}
