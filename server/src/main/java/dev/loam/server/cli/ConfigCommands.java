package dev.loam.server.cli;

import dev.loam.protocol.admin.AdminException;
import dev.loam.server.config.ConfigException;
import dev.loam.server.config.Settings;
import dev.loam.server.ops.ConfigRoutes.Listing;
import dev.loam.server.ops.ConfigRoutes.Reloaded;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The commands that show and reload settings. */
final class ConfigCommands {
    private ConfigCommands() {}

    private static Table table(List<Settings.Entry> settings) {
        Table table = new Table("KEY", "VALUE", "ORIGIN");
        settings.forEach(setting -> table.row(setting.key(), setting.value(), setting.origin()));
        return table;
    }

    @Command(
            name = "config",
            description = {
                "Print each setting's value, and where it came from.",
                "These are the running server's. With --config or --set, or with no server, they are what a start"
                        + " would use."
            })
    static final class Show extends ApiCommand {
        @Mixin
        ConfigOptions config = new ConfigOptions();

        @Override
        void run() throws AdminException {
            if (config.isGiven() && server.isRemote()) {
                throw new ConfigException("--config and --set do not go with --server");
            }
            Listing listing = !config.isGiven() && hasServer()
                    ? server.connect().get("/api/config", Listing.class)
                    : new Listing(config.source().load().entries());
            output.print(listing, all -> table(all.settings()));
        }
    }

    @Command(
            name = "reload",
            description = {
                "Have the server read its configuration file again.",
                "Distances, budgets, rules and fog take effect at once. A mistake, or a change to a key that needs a"
                        + " restart, changes nothing."
            })
    static final class Reload extends ApiCommand {
        @Override
        void run() throws AdminException {
            output.print(
                    post("/api/reload", Map.of()),
                    Reloaded.class,
                    reloaded -> reloaded.changed().isEmpty() ? "Nothing has changed." : table(reloaded.changed()));
        }
    }
}
