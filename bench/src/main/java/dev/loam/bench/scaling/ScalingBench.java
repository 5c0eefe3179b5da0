package dev.loam.bench.scaling;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.loam.bench.loam.LoamServer;
import dev.loam.bench.loam.Metrics;
import dev.loam.bench.loam.Site;
import dev.loam.bench.rig.BenchFailure;
import dev.loam.bench.rig.Jvm;
import dev.loam.bench.rig.Postgres;
import dev.loam.bench.rig.Waits;
import dev.loam.client.LocalWorld;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.admin.Json;
import dev.loam.protocol.v1.EditResult;
import dev.loam.server.config.ConfigSource;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.postgres.Database;
import dev.loam.server.storage.postgres.Heartbeat;
import dev.loam.server.storage.postgres.Leases;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The figures of docs/scaling.md. */
public final class ScalingBench {
    private static final Duration WINDOW = Duration.ofSeconds(20);
    private static final int SERVERS = 100;
    private static final int PLAYERS = 100;
    private static final int TRIES = 3;

    public enum Part {
        RATES,
        LOAD,
        MOVES
    }

    private interface Fault {
        void strike(LoamServer owner) throws IOException;
    }

    private ScalingBench() {}

    public static void run(Site anySeed, List<Part> parts) throws IOException, StorageException {
        Site site = anySeed.with(Map.of("LOAM_WORLD_SEED", "1"));
        report(
                "load average at the start: %.1f",
                ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
        for (Part part : parts) {
            switch (part) {
                case RATES -> Rates.run(site);
                case LOAD -> {
                    load(site);
                    heartbeats();
                }
                case MOVES -> moves(site);
            }
        }
    }

    static void report(String format, Object... values) {
        System.out.printf(Locale.ROOT, format + "%n", values);
    }

    private static void load(Site site) throws IOException {
        Postgres database = Postgres.create("load");
        try (LoamServer server = site.in("load").with(database.environment()).serve()) {
            Waits.sleep(Duration.ofSeconds(5));
            watch("an idle server", database);
            try (Jvm _ = server.site().launch("loam-sim build=100,crowd=90,fly=10 --rate 8 --batch 1 --seconds 120")) {
                Waits.until(() -> server.metrics().sum("loam_players") >= 200, Duration.ofMillis(200), "the bots");
                Waits.sleep(WINDOW);
                Metrics before = server.metrics();
                long startNanos = System.nanoTime();
                watch("a server with 200 players", database);
                Metrics during = server.metrics().minus(before);
                double seconds = Waits.secondsSince(startNanos);
                report(
                        "  which made %,.0f changes and loaded %,.0f chunks a second",
                        during.sum("loam_block_changes_total") / seconds,
                        during.sum("loam_chunk_loads_total") / seconds);
            }
        }
    }

    /** The one cost that grows faster than the cluster, since each server reads the rows of all. These are real heartbeats. */
    private static void heartbeats() throws IOException, StorageException {
        Postgres postgres = Postgres.create("heartbeats");
        List<Heartbeat> all = new ArrayList<>();
        List<String> worlds = IntStream.range(0, 3 * SERVERS)
                .mapToObj(number -> "world" + number)
                .toList();
        String profile = Json.write(Map.of("serves", worlds.subList(0, 64), "rest", "x".repeat(200)));
        try (Database database = Database.open(requireNonNull(new ConfigSource(null, postgres.environment(), List.of())
                .load()
                .config()
                .database()))) {
            new Leases(database).declare(worlds);
            for (int i = 0; i < SERVERS; i++) {
                all.add(new Heartbeat(
                        database, UUID.randomUUID(), "folder", Duration.ofSeconds(5), new Heartbeat.Listener() {
                            @Override
                            public String profile() {
                                return profile;
                            }

                            @Override
                            public void surveyed(Heartbeat.Survey survey) {}
                        }));
                all.getLast().start();
                Waits.sleep(Duration.ofMillis(50));
            }
            Waits.sleep(Duration.ofSeconds(10));
            watch("the heartbeats of 100 servers with 300 worlds", postgres);
            all.forEach(Heartbeat::close);
        }
    }

    private static void watch(String what, Postgres database) throws IOException {
        Postgres.Work before = database.work();
        long startNanos = System.nanoTime();
        Waits.sleep(WINDOW);
        Postgres.Work after = database.work();
        double seconds = Waits.secondsSince(startNanos);
        report(
                "%s: %.0f transactions and %,.1f KB of WAL a second, %.3f of a core, %d connections",
                what,
                (after.transactions() - before.transactions()) / seconds,
                (after.walBytes() - before.walBytes()) / seconds / 1000,
                (after.cpuSeconds() - before.cpuSeconds()) / seconds,
                database.connections());
    }

    private static void moves(Site site) throws IOException {
        Site here = site.in("first").with(Postgres.create("moves").environment());
        LoamServer owner = here.serve();
        List<WorldClient> players = owner.gather(PLAYERS, 96, n -> new BlockPos(n % 10 * 32L, 100, n / 10 * 32L));
        Map<String, Fault> faults = new LinkedHashMap<>();
        faults.put("loam drain", server -> server.admin().post("/api/drain", Map.of(), JsonObject.class));
        faults.put("SIGTERM", server -> server.jvm().process().destroy());
        faults.put("SIGKILL", server -> server.jvm().process().destroyForcibly());
        int started = 0;
        for (Map.Entry<String, Fault> fault : faults.entrySet()) {
            List<String> times = new ArrayList<>();
            for (int i = 0; i < TRIES; i++) {
                LoamServer heir = here.in("heir" + started++).serve();
                Waits.sleep(Duration.ofSeconds(6));
                editEverywhere(players, _ -> true);
                Set<LocalWorld> old = players.stream().map(WorldClient::world).collect(Collectors.toSet());
                long startNanos = System.nanoTime();
                fault.getValue().strike(owner);
                Waits.until(
                        () -> players.stream().anyMatch(player -> !old.contains(player.world())),
                        Duration.ofMillis(5),
                        "the first player");
                double first = Waits.secondsSince(startNanos);
                editEverywhere(players, player -> !old.contains(player.world()));
                times.add(String.format(Locale.ROOT, "%.2f and %.2f s", first, Waits.secondsSince(startNanos)));
                owner.close();
                owner = heir;
            }
            report(
                    "%s, until the first player is back, and until all %d have had an edit acknowledged: %s",
                    fault.getKey(), PLAYERS, String.join("; ", times));
        }
        owner.close();
    }

    private static void editEverywhere(List<WorldClient> players, Predicate<WorldClient> isBack) throws IOException {
        Waits.until(() -> players.stream().allMatch(isBack), Duration.ofMillis(5), "all players");
        players.stream()
                .map(player -> {
                    BlockPos at = player.position()
                            .block()
                            .plus(
                                    ThreadLocalRandom.current().nextInt(8),
                                    3,
                                    ThreadLocalRandom.current().nextInt(8));
                    return player.setBlock(at, player.world().blockId("stone"));
                })
                .toList()
                .forEach(edit -> {
                    EditResult result = Waits.get(edit, "an edit");
                    BenchFailure.require(result.getStatus() == EditResult.Status.COMMITTED, "an edit got %s", result);
                });
    }
}
