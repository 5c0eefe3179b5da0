package dev.loam.sim;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Planet;
import dev.loam.protocol.Position;
import dev.loam.protocol.v1.Limits;
import dev.loam.protocol.v1.Welcome;
import dev.loam.protocol.v1.WorldInfo;
import dev.loam.sim.ledger.Entry;
import dev.loam.sim.ledger.Ledger;
import dev.loam.sim.ledger.Site;
import dev.loam.sim.path.CrowdPath;
import dev.loam.sim.path.FlyPath;
import dev.loam.sim.path.ScatterPath;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Gives each bot its part, within the limits of the world that the scout found. Used by the main thread. */
final class Cast {
    private static final double SCATTER_BLOCKS = 2_000_000;
    /** The share of a server's limit that bots use, which leaves room for jitter, pings and credits. */
    private static final double HEADROOM = 0.9;

    record Role(
            String name, Behaviour behaviour, Position start, boolean decodesAll, int viewBlocks, int loginMillis) {}

    private final Options options;
    private final WorldInfo world;
    private final Geometry geometry;
    private final Limits limits;
    private final Position origin;
    private final Consumer<String> notes;

    Cast(Options options, Welcome welcome, Consumer<String> notes) {
        this.options = options;
        this.notes = notes;
        world = welcome.getWorld();
        geometry = Geometry.of(world);
        limits = welcome.getLimits();
        BlockPos spawn = BlockPos.from(world.getSpawn());
        int face = Objects.requireNonNullElse(options.face, spawn.face());
        if (face != 0 && !world.hasPlanet()) {
            throw new IllegalArgumentException("there is no face " + face + ": the world is flat");
        }
        List<Long> middle = options.origin.isEmpty() ? List.of(spawn.x(), spawn.z()) : options.origin;
        origin = geometry.wrap(Position.standingIn(new BlockPos(face, middle.get(0), spawn.y(), middle.get(1))));
    }

    /** In the order of their logins. */
    List<Role> roles(Ledger ledger, Map<BlockPos, List<Entry>> toVerify) {
        List<Role> roles = new ArrayList<>();
        options.mix().forEach((scenario, count) -> {
            IntFunction<Behaviour> behaviours = switch (scenario) {
                case JOIN ->
                    i -> new Joiner(Route.place(origin, scatter(i, spreadOr(0)).stop(0)));
                case CROWD -> walkers(count);
                case FLY -> fliers();
                case TELEPORT -> i -> new Teleporter(origin, scatter(i, room()));
                case BUILD -> builders(count, ledger);
                case VERIFY -> verifiers(toVerify);
                case STALL -> i -> new Staller(walk(-1 - i), (int) (options.dropWithinSeconds * 1000));
            };
            int view = scenario == Scenario.VERIFY ? Verifier.VIEW_BLOCKS : options.viewBlocks;
            for (int i = 0; i < count; i++) {
                int loginMillis = (int) (options.rampSeconds * 1000 * i / count);
                Behaviour behaviour = behaviours.apply(i);
                roles.add(new Role(
                        name(scenario, i),
                        behaviour,
                        geometry.wrap(behaviour.start()),
                        i < options.sample,
                        view,
                        loginMillis));
            }
        });
        roles.sort(Comparator.comparingInt(Role::loginMillis));
        return roles;
    }

    private IntFunction<Behaviour> walkers(int count) {
        List<Track> tracks = IntStream.range(0, count)
                .mapToObj(i -> new Track(name(Scenario.CROWD, i), walk(i)))
                .toList();
        Map<String, Integer> byName =
                IntStream.range(0, count).boxed().collect(Collectors.toMap(i -> tracks.get(i).name, i -> i));
        return i ->
                new Walker(tracks.get(i), i < options.sample ? new CrowdCheck(tracks.get(i), tracks, byName) : null);
    }

    private IntFunction<Behaviour> fliers() {
        double speed = limited("--speed", options.speed, limits.getFlySpeed());
        return i -> new Flier(new Route(geometry, origin, new FlyPath(options.seed, i, speed)::at));
    }

    private IntFunction<Behaviour> builders(int count, Ledger ledger) {
        int batch = (int) limited("--batch", options.batchSize, Math.max(1, limits.getChangesPerEdit()));
        double most = Math.min(limits.getChangesPerSecond(), HEADROOM * limits.getMessagesPerSecond() * batch);
        double rate = limited("--rate", options.changesPerSecond, most);
        Position near = origin;
        if (options.ledger != null) {
            // Each ledger has a site of its own, so that no other run builds over what it records.
            int key = (options.prefix + "/" + options.ledger.getFileName()).hashCode();
            near = geometry.wrap(Route.place(origin, scatter(key, room() / 2).stop(0)));
        }
        Site site = ledger.siteOr(Site.around(near.block(), world, limits.getReach()));
        Builder.Job job = new Builder.Job(site, geometry, ledger, count, rate, batch, options.editsEach);
        return i -> new Builder(job, i);
    }

    private IntFunction<Behaviour> verifiers(Map<BlockPos, List<Entry>> toVerify) {
        Queue<Map.Entry<BlockPos, List<Entry>>> plots = new ConcurrentLinkedQueue<>(toVerify.entrySet());
        return i -> new Verifier(plots, origin);
    }

    private Route walk(int bot) {
        double speed = Math.min(CrowdPath.BLOCKS_PER_SECOND, HEADROOM * limits.getWalkSpeed());
        int side = Math.max(1, spreadOr(CrowdPath.SIDE_BLOCKS));
        return new Route(geometry, origin, new CrowdPath(options.seed, bot, side, speed)::at);
    }

    private ScatterPath scatter(int bot, double sideBlocks) {
        return new ScatterPath(options.seed, bot, sideBlocks);
    }

    /** The side of the square to scatter over, which stays inside the border. */
    private double room() {
        if (geometry instanceof Planet planet) {
            return Math.min(SCATTER_BLOCKS, 4.0 * (double) planet.faceSize());
        }
        long out =
                Math.max(Math.abs(origin.block().x()), Math.abs(origin.block().z()));
        return Math.max(0, Math.min(SCATTER_BLOCKS, 2.0 * (world.getBorder() - out - 2)));
    }

    private int spreadOr(int usual) {
        return Objects.requireNonNullElse(options.spreadBlocks, usual);
    }

    private double limited(String option, double asked, double most) {
        if (asked > most) {
            notes.accept(String.format(Locale.ROOT, "%s is lowered to %.0f, within the server's limits", option, most));
        }
        return Math.min(asked, most);
    }

    private String name(Scenario scenario, int index) {
        return options.prefix + "-" + scenario + "-" + index;
    }
}
