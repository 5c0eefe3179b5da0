package dev.loam.server.cli;

import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.AdminException;
import dev.loam.server.ops.PlayerRoutes;
import dev.loam.server.ops.PlayerRoutes.Sanction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that list players, and send them away. */
final class PlayerCommands {
    private PlayerCommands() {}

    @Command(name = "players", description = "List the players who are online.")
    static final class Players extends ApiCommand {
        @Mixin
        WorldOption world = new WorldOption();

        @Override
        void run() throws AdminException {
            output.print(get(world.path("/api/players")), PlayerRoutes.Listing.class, Players::table);
        }

        private static Table table(PlayerRoutes.Listing online) {
            boolean faces = online.players().stream().anyMatch(player -> player.face() != null);
            Table table = new Table("NAME", faces ? "FACE" : null, "X", "Y", "Z", "VIEW", "ONLINE", "SCOPES");
            for (PlayerRoutes.Entry player : online.players()) {
                table.row(
                        player.name(),
                        player.face(),
                        player.x(),
                        player.y(),
                        player.z(),
                        player.viewDistance(),
                        Durations.format(player.onlineSeconds()),
                        String.join(",", player.scopes()));
            }
            return table;
        }
    }

    abstract static class OnePlayer extends ApiCommand {
        @Parameters(paramLabel = "NAME", description = "The player's name.")
        String name = "";
    }

    abstract static class WithReason extends OnePlayer {
        @Option(names = "--reason", paramLabel = "R", description = "What the player is told.")
        @Nullable
        String reason;
    }

    @Command(name = "kick", description = "Disconnect a player, who may come back.")
    static final class Kick extends WithReason {
        @Override
        void run() throws AdminException {
            output.print(post("/api/kick", new Sanction(name, reason)), answer -> "Kicked " + name + ".");
        }
    }

    @Command(name = "send", description = "Send a player to a world: to its spawn, or to a block.")
    static final class Send extends ApiCommand {
        @Parameters(index = "0", paramLabel = "NAME", description = "The player's name.")
        String name = "";

        @Parameters(index = "1", paramLabel = "WORLD", description = "Where to, which may be the world they are in.")
        String to = "";

        @Parameters(index = "2", arity = "0..1", paramLabel = "X")
        @Nullable
        Long x;

        @Parameters(index = "3", arity = "0..1", paramLabel = "Y")
        @Nullable
        Long y;

        @Parameters(index = "4", arity = "0..1", paramLabel = "Z")
        @Nullable
        Long z;

        @Mixin
        FaceOption face = new FaceOption();

        @Override
        void run() throws AdminException {
            output.print(
                    post("/api/send", new PlayerRoutes.Journey(name, to, face.given, x, y, z)),
                    answer -> "Sent " + name + " to " + to + ".");
        }
    }

    @Command(name = "ban", description = "Disconnect a player, and refuse that name from now on.")
    static final class Ban extends WithReason {
        @Override
        void run() throws AdminException {
            output.print(
                    post("/api/bans", new Sanction(name, reason)),
                    PlayerRoutes.Outcome.class,
                    ban -> "Banned " + name + (ban.disconnected() ? "." : ", who was not online."));
        }
    }

    @Command(name = "unban", description = "Lift a ban.")
    static final class Unban extends OnePlayer {
        @Override
        void run() throws AdminException {
            output.print(
                    delete("/api/bans?name=" + AdminClient.encode(name)), answer -> "Lifted the ban of " + name + ".");
        }
    }

    @Command(name = "bans", description = "List the banned names.")
    static final class Bans extends ApiCommand {
        @Override
        void run() throws AdminException {
            output.print(get("/api/bans"), PlayerRoutes.Bans.class, all -> {
                Table table = new Table("NAME", "REASON");
                all.bans().forEach(ban -> table.row(ban.name(), String.valueOf(ban.reason())));
                return table;
            });
        }
    }
}
