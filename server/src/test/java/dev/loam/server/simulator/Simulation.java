package dev.loam.server.simulator;

import com.google.protobuf.ByteString;
import dev.loam.protocol.ChunkPos;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MemoryStore;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.world.Arrival;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** One seed's run: random actions under faults, and then, with the faults over, the checks that all comes to rest. */
final class Simulation {
    private static final int ACTIONS = 1200;
    /** Longer than any retry, snapshot delay or cache time of {@link #createEnv}, and than the crowd takes. */
    static final Duration REST = Duration.ofSeconds(6);

    final Random random;
    final Env env;
    final History history;
    /** The latest connection of each name. */
    final Map<String, MockClient> players = new TreeMap<>();

    final Set<ChunkPos> damagedChunks = new HashSet<>();

    /** Shared by the clients that keep chunks, and kept through every crash. */
    private final Map<ByteString, ByteString> keptChunks = new HashMap<>();

    private final List<Part> parts;
    private final List<Action> lottery = new ArrayList<>();
    private final Map<String, Integer> tally = new TreeMap<>();
    private final long seed;
    private Throwable failure;
    private String doing = "starting";
    private long digest;

    private record Action(String name, Runnable body) {}

    /** A run of edits or of a game. They are kept apart, since the checks of edits account for every change. */
    Simulation(long seed, boolean ofGame) {
        this.seed = seed;
        random = new Random(new SplittableRandom(seed).nextLong());
        env = createEnv(ofGame);
        history = new History(ofGame ? new MemoryStore() : env.store);
        env.store.listen(batch -> batch.forEach(write -> digest(Arrays.hashCode(write.value()))));
        parts = ofGame
                ? List.of(
                        new Scheduling(this),
                        new DiskFaults(this),
                        new Restarts(this),
                        new Visitors(this),
                        new SlowLinks(this),
                        new Ticketing(this),
                        new Machines(this),
                        new Draining(this))
                : List.of(
                        new Scheduling(this),
                        new DiskFaults(this),
                        new Restarts(this),
                        new Visitors(this),
                        new SlowLinks(this),
                        new Editing(this),
                        new Ticketing(this),
                        new Damage(this),
                        new Recovered(this),
                        new Sightings(this),
                        new Convergence(this),
                        new Draining(this));
    }

    /** Returns a digest of all that was stored and sent. */
    long run() {
        try {
            for (int i = 0; i < ACTIONS; i++) {
                Action action = pick(lottery);
                perform("action " + i + ", " + action.name, action.body);
            }
            perform("healing", () -> parts.forEach(Part::heal));
            perform("resting", () -> env.run(REST));
            perform("at rest", () -> parts.forEach(Part::atRest));
            perform("leaving", () -> env.clients().forEach(MockClient::leave));
            perform("deserted", () -> parts.forEach(Part::deserted));
            perform("the last restart", this::restart);
            perform("the last step", env::settle);
            return digest;
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(
                    "Seed %d failed in: %s. Replay it with -Dsimulator.first=%d -Dsimulator.seeds=1"
                            .formatted(seed, doing, seed),
                    e);
        }
    }

    /** Offers an action that every run needs. */
    void offer(String name, int weight, Runnable body) {
        lottery.addAll(Collections.nCopies(weight, new Action(name, body)));
    }

    /** Offers an action that some seeds leave out and others favour, since one fault can hide another. */
    void offerSometimes(String name, int weight, Runnable body) {
        offer(name, weight * oneOf(0, 1, 1, 3), body);
    }

    /** Offers something for a player in the world to do. */
    void offerToPlayers(String name, int weight, Consumer<MockClient> body) {
        offer(name, weight, () -> {
            List<MockClient> playing = List.copyOf(playing().values());
            if (!playing.isEmpty()) {
                body.accept(pick(playing));
            }
        });
    }

    /** Those who are connected and welcomed. */
    Map<String, MockClient> playing() {
        Map<String, MockClient> playing = new TreeMap<>(players);
        playing.values().removeIf(client -> !client.isConnected() || client.welcome() == null);
        return playing;
    }

    void connect(Arrival arrival) {
        MockClient client = env.connect(arrival);
        if (chance(0.5)) {
            client.keepChunks(keptChunks);
        }
        players.put(arrival.name(), client);
        client.listen(message -> digest(message.hasMark() ? env.nowNanos() : Arrays.hashCode(message.toByteArray())));
        parts.forEach(part -> part.connected(arrival.name(), client));
    }

    /** Crashes, and recovers as often as it takes: a recovery that fails has crashed part of the way through. */
    void restart() {
        env.crash();
        parts.forEach(Part::down);
        while (!env.tryStart()) {
            count("crashes in recovery");
            if (chance(0.2)) {
                env.store.heal();
            }
        }
        parts.forEach(Part::started);
    }

    /** Checks an answer the moment that it comes. A future would swallow the failure, so it is kept here. */
    <T> void whenAnswered(CompletableFuture<T> answer, BiConsumer<T, Throwable> check) {
        var unused = answer.whenComplete((value, refusal) -> {
            try {
                check.accept(value, refusal);
            } catch (RuntimeException | AssertionError e) {
                failure = e;
            }
        });
    }

    /** Counts something that the runs are meant to reach, so that a test can see that they do. */
    void count(String event) {
        tally.merge(event, 1, Integer::sum);
    }

    Map<String, Integer> tally() {
        return tally;
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    int oneOf(int... choices) {
        return choices[random.nextInt(choices.length)];
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void perform(String what, Runnable body) {
        doing = what;
        body.run();
        if (failure != null) {
            throw new AssertionError("an answer was wrong", failure);
        }
    }

    private void digest(long value) {
        digest = 31 * digest + value;
    }

    private Env createEnv(boolean ofGame) {
        return new Env(
                ofGame ? 1 << 30 : oneOf(400 << 10, 1 << 30, 1 << 30),
                ofGame ? List.of(Machines::module) : List.of(),
                "updates.per_tick=" + (ofGame ? oneOf(2, 65536) : 65536),
                "world.min_y=-64",
                "world.max_y=63",
                "rules.reach=4096",
                "rules.changes_per_second=100000",
                "spawn.keep_loaded=" + chance(0.3),
                "loading.distance=" + oneOf(32, 64, 96),
                "loading.loads_per_tick=" + oneOf(24, 16384),
                "loading.loads_per_player_per_tick=" + oneOf(8, 4096),
                "loading.unloads_per_tick=" + oneOf(32, 16384),
                "loading.cache_time=" + oneOf(0, 0, 300, 2000) + "ms",
                "saving.snapshot_delay=" + oneOf(0, 100, 500, 2000) + "ms",
                "saving.snapshots_per_tick=" + oneOf(1, 256));
    }
}
