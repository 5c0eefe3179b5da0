package dev.loam.server.embed.cluster;

import dev.loam.server.ops.ApiException;
import dev.loam.server.ops.ClusterRoutes;
import dev.loam.server.storage.postgres.Database;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;

/** What an operator can see of the cluster, and ask of this server's part in it. Thread-safe. */
record Controls(UUID self, Database database, Keeper keeper, Waits waits) implements ClusterRoutes.Controls {
    private static final Duration DRAIN_PATIENCE = Duration.ofSeconds(30);

    @Override
    public List<ClusterRoutes.Server> servers() {
        requireDatabase();
        Roster roster = keeper.roster();
        return roster.servers().values().stream()
                .map(server -> describe(server, roster.worldsOf(server.id())))
                .sorted(Comparator.comparing(ClusterRoutes.Server::name))
                .toList();
    }

    @Override
    public List<ClusterRoutes.Move> drain() {
        requireDatabase();
        Placement placement = new Placement(keeper.roster());
        Set<String> worlds = new TreeSet<>(keeper.held());
        for (String world : worlds) {
            if (placement.openHeirOf(world).isEmpty()) {
                throw ApiException.conflict("no other server can take world '" + world + "', so nothing was moved");
            }
        }
        keeper.take(Profile.Stance.DRAINING);
        if (!waits.await(DRAIN_PATIENCE, () -> isDrained(keeper.roster(), worlds))) {
            throw ApiException.unavailable(
                    "the server is draining, but its worlds do not all run elsewhere yet: see `loam servers`");
        }
        Roster roster = keeper.roster();
        return worlds.stream()
                .flatMap(world -> Stream.ofNullable(roster.holderOf(world))
                        .map(heir ->
                                new ClusterRoutes.Move(world, heir.profile().name())))
                .toList();
    }

    @Override
    public void resume() {
        keeper.take(Profile.Stance.OPEN);
    }

    private boolean isDrained(Roster roster, Set<String> worlds) {
        Roster.Server listed = roster.servers().get(self);
        return listed != null
                && listed.profile().stance() != Profile.Stance.OPEN
                && roster.worldsOf(self).isEmpty()
                && worlds.stream().allMatch(roster::isRunning);
    }

    private void requireDatabase() {
        String absence = database.absence();
        if (absence != null) {
            throw ApiException.unavailable(absence);
        }
    }

    private ClusterRoutes.Server describe(Roster.Server server, List<String> worlds) {
        Profile profile = server.profile();
        String state = switch (profile.stance()) {
            case OPEN -> worlds.isEmpty() ? "standby" : "serving";
            case DRAINING -> "drained";
            case LEAVING -> "leaving";
            case COMMAND -> "command";
        };
        return new ClusterRoutes.Server(
                profile.name(),
                profile.stance() == Profile.Stance.COMMAND
                        ? ""
                        : profile.address().text(),
                server.isResponsive() ? state : "silent",
                worlds,
                profile.running().values().stream().mapToInt(Integer::intValue).sum(),
                server.id().equals(self));
    }
}
