package dev.loam.server.embed.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.admin.Json;
import dev.loam.server.storage.postgres.Heartbeat;
import dev.loam.server.storage.postgres.Lease;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PlacementTest {
    private static final Profile.Address NOWHERE = new Profile.Address("h", 1, "ws://h:1/ws");
    private static final Set<String> ALL = Set.of("main", "a", "b", "c", "d", "e");

    private final List<Heartbeat.Member> members = new ArrayList<>();
    private final List<Lease> leases = new ArrayList<>();
    private Set<String> failed = Set.of();

    @Test
    void aFreeWorldGoesToTheLeastLoadedServerThatIsWillingAndAble() {
        add(Profile.Stance.OPEN, 0, ALL, Map.of("main", 100));
        UUID light = add(Profile.Stance.OPEN, 0, ALL, Map.of("a", 5, "b", 5));
        UUID draining = add(Profile.Stance.DRAINING, 0, Set.of("c", "only"), Map.of());
        add(Profile.Stance.LEAVING, 0, ALL, Map.of());
        add(Profile.Stance.OPEN, 60, ALL, Map.of());
        add(Profile.Stance.OPEN, 0, Set.of("main"), Map.of());
        Placement placement = new Placement(roster());

        assertThat(placement.heirOf("c").map(Roster.Server::id)).hasValue(light);
        assertThat(placement.heirOf("only").map(Roster.Server::id)).hasValue(draining);
        assertThat(placement.heirOf("unknown")).isEmpty();
    }

    @Property(tries = 200, seed = "1")
    void movesComeToAnEndWithNoServerIdleWhileAnotherCouldBeRelieved(@ForAll long seed) {
        Random random = new Random(seed);
        Map<String, Integer> players = ALL.stream()
                .sorted()
                .collect(Collectors.toMap(name -> name, name -> random.nextInt(4) * random.nextInt(8)));
        List<Map<String, Integer>> held = List.of(new HashMap<>(players), new HashMap<>(), new HashMap<>());
        for (int moves = 0; ; moves++) {
            members.clear();
            leases.clear();
            List<UUID> ids = held.stream()
                    .map(worlds -> add(Profile.Stance.OPEN, 0, ALL, worlds))
                    .toList();
            Placement.Move move = new Placement(roster()).nextMove().orElse(null);
            if (move == null) {
                break;
            }
            assertThat(moves).isLessThan(12);
            held.get(ids.indexOf(move.to()))
                    .put(move.world(), held.get(ids.indexOf(move.from())).remove(move.world()));
        }
        assertThat(held).noneMatch(Map::isEmpty);
    }

    @Test
    void aWorldWithPlayersMovesOnlyForAnImbalanceThatLasts() {
        add(Profile.Stance.OPEN, 0, ALL, Map.of("main", 50, "a", 40));
        UUID idle = add(Profile.Stance.OPEN, 0, ALL, Map.of());
        Balancer balancer = new Balancer(0);

        assertThat(balancer.due(roster(), TimeUnit.SECONDS.toNanos(29))).isEmpty();
        assertThat(balancer.due(roster(), TimeUnit.SECONDS.toNanos(30))).hasValueSatisfying(move -> {
            assertThat(move.world()).isEqualTo("a");
            assertThat(move.to()).isEqualTo(idle);
        });
    }

    @Test
    void aServerOnWhichWorldsFailedGetsThemOnlyAsALastResort() {
        add(Profile.Stance.OPEN, 0, ALL, Map.of("main", 0, "a", 0));
        failed = ALL;
        UUID broken = add(Profile.Stance.OPEN, 0, ALL, Map.of());

        assertThat(new Placement(roster()).nextMove()).isEmpty();
        assertThat(new Placement(roster()).heirOf("main").map(Roster.Server::id))
                .hasValue(broken);
    }

    private UUID add(Profile.Stance stance, int percentSilent, Set<String> serves, Map<String, Integer> running) {
        UUID id = new UUID(0, members.size());
        members.add(new Heartbeat.Member(
                id, Json.write(new Profile("s", NOWHERE, stance, serves, failed, running)), 0, percentSilent));
        running.keySet().forEach(world -> leases.add(new Lease(world, id, 1)));
        return id;
    }

    private Roster roster() {
        return Roster.EMPTY.after(new Heartbeat.Survey(members, leases, Duration.ZERO));
    }
}
