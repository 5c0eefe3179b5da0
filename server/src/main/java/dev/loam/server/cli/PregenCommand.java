package dev.loam.server.cli;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Planet;
import dev.loam.protocol.admin.AdminClient;
import dev.loam.server.config.ConfigException;
import dev.loam.server.config.ServerConfig;
import dev.loam.server.embed.OfflineWorld;
import dev.loam.server.ops.PregenRoutes;
import dev.loam.server.ops.StatusRoutes;
import dev.loam.server.ops.StatusRoutes.Faces;
import dev.loam.server.ops.StatusRoutes.Status;
import dev.loam.server.tools.ProgressDisplay;
import dev.loam.server.world.Bounds;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

@Command(
        name = "pregen",
        description = {
            "Generate and store terrain ahead of the players.",
            "It works through the running server, or else on the stopped or new world. Stored chunks and edits are"
                    + " left as they are, so running it again goes on from a stop."
        })
final class PregenCommand extends ApiCommand {
    private static final int MAX_RADIUS_BLOCKS = 100_000;

    /** There is nobody to yield to, and nobody will come back for a chunk: a full cache only slows the collector. */
    private static final List<String> WITHOUT_PLAYERS = List.of(
            "loading.loads_per_tick=1000000",
            "loading.loads_per_player_per_tick=1000000",
            "loading.unloads_per_tick=1000000",
            "loading.cache_size=0");

    @Option(names = "--radius", paramLabel = "BLOCKS", required = true, description = "How far to go (required).")
    int radius;

    @Option(names = "--x", paramLabel = "X", description = "The centre's x, in blocks (default: the spawn's).")
    @Nullable
    Long x;

    @Option(names = "--z", paramLabel = "Z", description = "The centre's z.")
    @Nullable
    Long z;

    @Mixin
    FaceOption face = new FaceOption();

    @Mixin
    WorldOption world = new WorldOption();

    @Mixin
    ConfigOptions config = new ConfigOptions();

    @Override
    void run() throws Exception {
        if (radius < 0 || radius > MAX_RADIUS_BLOCKS) {
            throw new ParameterException(output.command.commandLine(), "--radius is 0 to " + MAX_RADIUS_BLOCKS);
        }
        output.print(
                hasServer() ? throughServer() : offline(),
                done -> String.format(
                        Locale.ROOT,
                        "Covered %d columns in %.1f s, and stored %d new chunks.",
                        done.columns(),
                        done.seconds(),
                        done.chunksStored()));
    }

    private Pregen.Result throughServer() throws Exception {
        if (config.isGiven()) {
            throw new ConfigException("--config and --set are for a stopped world, but its server is running");
        }
        AdminClient api = server.connect();
        return generate(
                api.get(world.path("/api/status"), Status.class),
                order -> api.post(world.path("/api/pregen"), order, PregenRoutes.Stored.class));
    }

    private Pregen.Result offline() throws Exception {
        config.sets.addAll(WITHOUT_PLAYERS);
        ServerConfig settings = config.source().load().config();
        try (OfflineWorld offline =
                OfflineWorld.start(server.dataDir(), settings, config.source().loadWorld(world.name))) {
            settings.whyNotServed(world.name).ifPresent(output::note);
            return generate(
                    StatusRoutes.status(offline.world(), 0),
                    order -> PregenRoutes.generate(offline.world().admin(), order));
        }
    }

    private Pregen.Result generate(Status status, Pregen.Target target) throws Exception {
        Faces faces = status.planet();
        Bounds bounds = Bounds.of(faces == null ? Geometry.plane() : Planet.ofRadius(faces.radius()), status.border());
        boolean atSpawn = x == null && z == null && face.given == null;
        BlockPos centre = new BlockPos(
                atSpawn ? Objects.requireNonNullElse(status.spawn().face(), 0) : face.number(),
                x == null ? status.spawn().x() : x,
                0,
                z == null ? status.spawn().z() : z);
        if (!bounds.contains(centre)) {
            throw new ParameterException(
                    output.command.commandLine(),
                    "the centre, " + centre + ", is outside the world: x and z go from " + bounds.min() + " to "
                            + bounds.max());
        }
        PregenArea area = new PregenArea(centre.chunk().column(), ChunkPos.chunksSpanning(radius), bounds);
        return ProgressDisplay.during(progress -> Pregen.run(area, target, progress));
    }
}
