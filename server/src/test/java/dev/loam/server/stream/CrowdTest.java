package dev.loam.server.stream;

import static dev.loam.server.fixture.ClientCrowd.SLACK_BLOCKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.PlayerStates;
import dev.loam.protocol.Position;
import dev.loam.protocol.Scope;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.Jobs;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.world.Arrival;
import dev.loam.server.world.Client;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CrowdTest {
    private static final Position ORIGIN = Position.standingIn(new BlockPos(0, 0, 0));
    private static final int SECOND_TICKS = 20;
    private static final int ENTER_BLOCKS = 120;
    private static final int LEAVE_BLOCKS = 136;

    private final Env env = new Env("loading.distance=32", "world.generator=void");
    private final Random random = new Random(1);
    private final Map<String, Client> clients = new LinkedHashMap<>();
    private final Map<String, MockClient> watchers = new LinkedHashMap<>();
    /** The truth. */
    private final Map<String, Position> positions = new LinkedHashMap<>();

    @Test
    void aPlayerEntersAt120AndLeavesBeyond136() {
        MockClient ann = watch("ann", ORIGIN);
        add("bob", ORIGIN.plus(200, 0, 0));
        List<Boolean> seen = new ArrayList<>();
        for (double distance : new double[] {130, 120.1, 119.9, 135.9, 136.1, 121}) {
            place("bob", ORIGIN.plus(distance * 0.6, distance * 0.8, 0));
            env.tick();
            env.ticks(SECOND_TICKS);
            seen.add(ann.crowd.seen().containsKey("bob"));
        }
        assertThat(seen).containsExactly(false, false, true, true, false, false);
    }

    /** The corner of four regions, the middle of one, and far out. */
    @ParameterizedTest
    @ValueSource(longs = {0, 256, -1L << 59})
    void theNearestAreExactEveryTickAndEverybodyWithinASecond(long xAndZ) {
        Position middle = Position.standingIn(new BlockPos(xAndZ, 0, xAndZ));
        for (int i = 0; i < 4; i++) {
            watch("watcher" + i, near(middle, 100));
        }
        for (int i = 0; i < 300; i++) {
            add("extra" + i, near(middle, i % 3 == 0 ? 20 : 200));
        }
        env.runUntil(() -> env.status().players() == positions.size());
        wander(60, SECOND_TICKS);
        requireTrueAfter(SECOND_TICKS);
    }

    @Test
    void twoThousandInRangeAreStillSeenWithinASecond() {
        gather(2000, 40);
        wander(45, SECOND_TICKS);
    }

    @Test
    void moreTakeTurnsWithinTheSameBudgetAndTheirFinalPositionsArrive() {
        MockClient ann = gather(3500, 40);
        env.ticks(SECOND_TICKS);
        ann.takeMessages();
        wander(45, 2 * SECOND_TICKS);
        assertThat(ann.takeMessages())
                .allMatch(message -> message.getCrowd().getStates().size() <= (48 + 2000 / 16) * PlayerStates.BYTES);
        requireTrueAfter(2 * SECOND_TICKS);
    }

    @Test
    void aPileUpOnOneSpotIsSeenInFullAndCanDisperse() {
        gather(300, 0);
        watch("beside", ORIGIN.plus(3, 0, 0));
        requireTrueAfter(SECOND_TICKS);
        wander(30, SECOND_TICKS);
    }

    @Test
    void aNewcomerWithAnOldIdIsNotTakenForItsLastOwner() {
        MockClient ann = gather(100, 5);
        MockClient bob = watch("bob", ORIGIN.plus(100, 0, 0));
        requireTrueAfter(SECOND_TICKS);
        remove("bob");
        MockClient cat = watch("cat", ORIGIN.plus(-100, 0, 0));
        env.tick();
        assertThat(cat.welcome().getPlayerId()).isEqualTo(bob.welcome().getPlayerId());
        assertThat(ann.crowd.seen()).doesNotContainKey("bob");
        requireTrueAfter(SECOND_TICKS);
    }

    @Test
    void comingsGoingsAndTeleportsLeaveNoGhosts() {
        for (int round = 0; round < 150; round++) {
            for (int i = 0; i < 6; i++) {
                String name = "player" + random.nextInt(12);
                Position to = near(ORIGIN.plus(random.nextInt(4) / 3 * 2000, 0, 0), 110);
                if (!clients.containsKey(name)) {
                    watch(name, to);
                } else if (random.nextBoolean()) {
                    place(name, to);
                } else {
                    remove(name);
                }
                env.ticks(random.nextInt(3));
            }
            requireTrueAfter(SECOND_TICKS);
        }
    }

    @Test
    void aCongestedLinkSkipsFramesAndIsThenCaughtUp() {
        MockClient ann = gather(600, 60);
        env.ticks(SECOND_TICKS);
        ann.link.setStalled(true);
        for (int tick = 0; tick < 300; tick++) {
            stepEverybody();
            remove("extra" + tick);
            add("late" + tick, near(ORIGIN, 150));
            env.tick();
        }
        long queuedBytes = ann.link.bytesOnTheWay();
        for (int tick = 0; tick < SECOND_TICKS; tick++) {
            stepEverybody();
            env.tick();
        }
        env.ticks(2 * SECOND_TICKS);
        assertThat(ann.link.bytesOnTheWay()).isLessThan(queuedBytes + 100);
        ann.link.setStalled(false);
        requireTrueAfter(1);
    }

    @Test
    void loopsThatFallBehindStillTellOfEverybodyWithinASecond() {
        gather(300, 60);
        List<Map<String, Position>> past = new ArrayList<>();
        for (int tick = 1; tick <= 3 * SECOND_TICKS; tick++) {
            env.loopThreads.forEach(Jobs::pause);
            stepEverybody();
            env.tick();
            past.add(0, new HashMap<>(positions));
            if (tick % 3 == 0) {
                env.loopThreads.forEach(Jobs::resume);
                env.settle();
                if (past.size() > SECOND_TICKS) {
                    requireFresh("ann", past.subList(0, SECOND_TICKS + 1));
                }
            }
        }
        requireTrueAfter(SECOND_TICKS);
    }

    @Test
    void anIdleCrowdCostsTheLoopsNothing() {
        gather(200, 60);
        requireTrueAfter(SECOND_TICKS);
        env.loopThreads.forEach(Jobs::pause);
        env.ticks(5 * SECOND_TICKS);
        assertThat(env.loopThreads).allMatch(thread -> thread.waiting() == 0);
    }

    @Test
    void turningOnTheSpotIsSeen() {
        MockClient ann = gather(1, 5);
        env.ticks(2 * SECOND_TICKS);
        place("extra0", positions.get("extra0").facing(1, -0.5f));
        env.tick();
        Position seen = ann.crowd.seen().get("extra0");
        assertThat(Math.abs(seen.yaw() - 1) + Math.abs(seen.pitch() + 0.5)).isLessThan(0.001);
    }

    /** Moves everybody in each tick, and holds each watcher's picture against the last ticks' truth. */
    private void wander(int ticks, int maxAgeTicks) {
        List<Map<String, Position>> past = new ArrayList<>();
        for (int tick = 0; tick < ticks; tick++) {
            stepEverybody();
            env.tick();
            past.add(0, new HashMap<>(positions));
            watchers.keySet().forEach(this::requireNearestExact);
            if (past.size() >= maxAgeTicks) {
                watchers.keySet().forEach(watcher -> requireFresh(watcher, past.subList(0, maxAgeTicks)));
            }
        }
    }

    private void requireNearestExact(String watcher) {
        Map<String, Position> seen = watchers.get(watcher).crowd.seen();
        Position self = positions.get(watcher);
        List<String> nearest = positions.keySet().stream()
                .filter(name ->
                        !name.equals(watcher) && positions.get(name).distanceTo(self) < ENTER_BLOCKS - SLACK_BLOCKS)
                .sorted(Comparator.comparingDouble(name -> positions.get(name).distanceTo(self)))
                .limit(32)
                .toList();
        assertThat(nearest).allMatch(name -> seen.containsKey(name) && isAt(seen.get(name), positions.get(name)));
    }

    private void requireFresh(String watcher, List<Map<String, Position>> past) {
        Map<String, Position> seen = watchers.get(watcher).crowd.seen();
        assertThat(positions.keySet()).allMatch(name -> {
            Position at = seen.get(name);
            return name.equals(watcher)
                    || past.stream().anyMatch(then -> {
                        double distance = then.get(name).distanceTo(then.get(watcher));
                        return at == null
                                ? distance > ENTER_BLOCKS - SLACK_BLOCKS
                                : distance < LEAVE_BLOCKS + SLACK_BLOCKS && isAt(at, then.get(name));
                    });
        });
    }

    private void requireTrueAfter(int ticks) {
        env.ticks(ticks);
        watchers.forEach((name, watcher) -> {
            Map<String, Position> others = new HashMap<>(positions);
            watcher.crowd.requireTrueTo(
                    others.remove(name), others, watcher.welcome().getLimits());
        });
    }

    private static boolean isAt(Position seen, Position truth) {
        return seen.distanceTo(truth) < SLACK_BLOCKS;
    }

    private MockClient gather(int extras, double withinBlocks) {
        for (int i = 0; i < extras; i++) {
            add("extra" + i, near(ORIGIN, withinBlocks));
        }
        return watch("ann", ORIGIN);
    }

    private MockClient watch(String name, Position at) {
        MockClient client = env.join(arrival(name, at));
        env.runUntil(() -> client.welcome() != null);
        watchers.put(name, client);
        clients.put(name, client.stream());
        return client;
    }

    private void add(String name, Position at) {
        clients.put(name, new Extra());
        env.world().join(clients.get(name), arrival(name, at));
    }

    private Arrival arrival(String name, Position at) {
        positions.put(name, at);
        return new Arrival(name, EnumSet.allOf(Scope.class), 0, at);
    }

    private void remove(String name) {
        positions.remove(name);
        clients.remove(name);
        var unused = env.world().release(name);
        if (watchers.containsKey(name)) {
            watchers.remove(name).leave();
        }
    }

    private void place(String name, Position to) {
        positions.put(name, to);
        assertThat(env.world().teleport(clients.get(name), to, 0)).isTrue();
    }

    private void stepEverybody() {
        env.settle();
        clients.keySet().forEach(name -> place(name, near(positions.get(name), 2)));
    }

    private Position near(Position at, double blocks) {
        return at.plus(
                blocks * random.nextDouble(-1, 1),
                blocks * random.nextDouble(-0.2, 0.2),
                blocks * random.nextDouble(-1, 1));
    }
}
