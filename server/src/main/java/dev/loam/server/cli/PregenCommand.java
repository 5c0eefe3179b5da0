package dev.loam.server.cli;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Planet;
import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.v1.WorldInfo;
import dev.loam.server.config.ConfigException;
import dev.loam.server.config.ServerConfig;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.embed.Location;
import dev.loam.server.embed.OpenStore;
import dev.loam.server.embed.OpenWorld;
import dev.loam.server.ops.BlockRoutes.Point;
import dev.loam.server.ops.PregenRoutes;
import dev.loam.server.ops.StatusRoutes.Faces;
import dev.loam.server.ops.StatusRoutes.Status;
import dev.loam.server.storage.Pregenerator;
import dev.loam.server.storage.WorldStore;
import dev.loam.server.storage.Write;
import dev.loam.server.tools.ProgressDisplay;
import dev.loam.server.tools.StoppedWorld;
import dev.loam.server.world.Bounds;
import dev.loam.server.world.Ground;
import java.time.InstantSource;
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
        Status status = api.get(world.path("/api/status"), Status.class);
        Faces faces = status.planet();
        Point spawn = status.spawn();
        return generate(
                Bounds.of(faces == null ? Geometry.plane() : Planet.ofRadius(faces.radius()), status.border()),
                new BlockPos(Objects.requireNonNullElse(spawn.face(), 0), spawn.x(), spawn.y(), spawn.z()),
                Pregen.through(order -> api.post(world.path("/api/pregen"), order, PregenRoutes.Stored.class)),
                Pregen.SERVER_CALLERS);
    }

    /** With no player to yield to and no edit to race with, chunks go straight from the generator to the store. */
    private Pregen.Result offline() throws Exception {
        ServerConfig settings = config.source().load().config();
        WorldConfig own = config.source().loadWorld(world.name);
        try (OpenStore folder = StoppedWorld.open(new Location(server.dataDir(), settings.database()), world.name)) {
            WorldStore store = folder.store();
            OpenWorld open = OpenWorld.openForTool(folder, own);
            settings.whyNotServed(world.name).ifPresent(output::note);
            WorldInfo info = Ground.describe(open.pinned(), open.generator().spawn(), own);
            Pregenerator generator = new Pregenerator(
                    store, open.records().keys(), open.chunks(), open.pinned(), InstantSource.system());
            Pregen.Target direct = columns -> {
                List<Write> chunks = generator.generate(columns);
                return () -> {
                    store.writeUnsynced(chunks);
                    return chunks.size();
                };
            };
            Pregen.Result result = generate(
                    Bounds.of(info),
                    BlockPos.from(info.getSpawn()),
                    direct,
                    Runtime.getRuntime().availableProcessors());
            store.sync();
            return result;
        }
    }

    private Pregen.Result generate(Bounds bounds, BlockPos spawn, Pregen.Target target, int threads) throws Exception {
        boolean atSpawn = x == null && z == null && face.given == null;
        BlockPos centre = new BlockPos(
                atSpawn ? spawn.face() : face.number(), x == null ? spawn.x() : x, 0, z == null ? spawn.z() : z);
        if (!bounds.contains(centre)) {
            throw new ParameterException(
                    output.command.commandLine(),
                    "the centre, " + centre + ", is outside the world: x and z go from " + bounds.min() + " to "
                            + bounds.max());
        }
        PregenArea area = new PregenArea(centre.chunk().column(), ChunkPos.chunksSpanning(radius), bounds);
        return ProgressDisplay.during(progress -> Pregen.run(area, target, threads, progress));
    }
}
