package dev.loam.bench.minestom;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.bench.rig.Setup;
import dev.loam.bench.rig.Terrain;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Player;
import net.minestom.server.event.player.AsyncPlayerConfigurationEvent;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.ChunkLoader;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.network.ConnectionState;
import net.minestom.server.network.packet.server.SendablePacket;
import net.minestom.server.timer.TaskSchedule;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The Minestom server. Arguments: a {@link Setup}, and the folder of the stored world. It answers each line of its
 * input with its port, its ticks and its loaded columns, and stops when its input ends.
 */
public final class MinestomMain implements ChunkLoader {
    private static final int VIEW_COLUMNS = 16;

    /** A column stays to 320 blocks from a player, as a chunk does in Loam. */
    private static final int KEEP_COLUMNS = 20;

    private static final int SWEEP_TICKS = 10;

    private final LongAdder ticks = new LongAdder();
    private final LongAdder loads = new LongAdder();
    private final Setup setup;
    private final ChunkLoader source;
    private final InstanceContainer world;
    private boolean hadPlayers;

    private MinestomMain(Setup setup, Path stored) {
        this.setup = setup;
        source = setup.isStored() ? AnvilWriter.anvil(stored) : new TerrainFeed(Terrain.generated(setup.generator()));
        world = MinecraftServer.getInstanceManager().createInstanceContainer();
        world.viewDistance(VIEW_COLUMNS - 1); // Minestom adds one.
    }

    public static void main(String[] arguments) throws IOException {
        PrintStream answers = System.out;
        System.setOut(System.err);
        MinecraftServer minestom = MinecraftServer.init();
        MinecraftServer.setCompressionThreshold(
                Integer.getInteger("bench.compression-threshold", MinecraftServer.getCompressionThreshold()));
        MinecraftServer.getExceptionManager().setExceptionHandler(e -> {
            // That is how a bot leaves while packets are on their way to it.
            if (!String.valueOf(e.getMessage()).startsWith("Connection reset")) {
                LoggerFactory.getLogger(MinestomMain.class).error("unexpected", e);
            }
        });
        MinestomMain main = new MinestomMain(Setup.valueOf(arguments[0]), Path.of(arguments[1]));
        main.world.setChunkLoader(main);
        MinecraftServer.getGlobalEventHandler().addListener(AsyncPlayerConfigurationEvent.class, main::place);
        MinecraftServer.getSchedulerManager()
                .scheduleTask(main::tick, TaskSchedule.nextTick(), TaskSchedule.nextTick());
        minestom.start("127.0.0.1", 0);

        BufferedReader questions = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        while (questions.readLine() != null) {
            answers.println(MinecraftServer.getServer().getPort() + " " + main.ticks + " " + main.loads);
        }
        System.exit(0);
    }

    @Override
    public @Nullable Chunk loadChunk(Instance instance, int x, int z) {
        Chunk column = source.loadChunk(instance, x, z);
        if (column != null) {
            loads.increment();
            // This fills the column's packet cache on any core. Otherwise one player's writer compresses a whole view.
            var _ = SendablePacket.extractServerPacket(ConnectionState.PLAY, column.getFullDataPacket());
        }
        return column;
    }

    @Override
    public boolean supportsParallelLoading() {
        return true;
    }

    @Override
    public void saveChunk(Chunk column) {
        source.saveChunk(column);
    }

    @Override
    public void unloadChunk(Chunk column) {
        source.unloadChunk(column);
    }

    /** A bot says where it starts in the handshake, in place of the server's name. */
    private void place(AsyncPlayerConfigurationEvent event) {
        Player player = event.getPlayer();
        String[] start = Objects.requireNonNull(player.getPlayerConnection().getServerAddress())
                .split(",", -1);
        player.setRespawnPoint(
                new Pos(Double.parseDouble(start[0]), Double.parseDouble(start[1]), Double.parseDouble(start[2])));
        player.setAutoViewable(setup == Setup.CROWD);
        event.setSpawningInstance(world);
    }

    /** Minestom never unloads by itself. In the crowd's square there is no need to. */
    private void tick() {
        ticks.increment();
        boolean hasPlayers = MinecraftServer.getConnectionManager().getOnlinePlayerCount() > 0;
        if (setup != Setup.CROWD && (ticks.sum() % SWEEP_TICKS == 0 || (hadPlayers && !hasPlayers))) {
            unloadUnseen();
        }
        hadPlayers = hasPlayers;
    }

    private void unloadUnseen() {
        List<Pos> players = MinecraftServer.getConnectionManager().getOnlinePlayers().stream()
                .map(player -> player.getInstance() == null ? player.getRespawnPoint() : player.getPosition())
                .toList();
        int[] xs = players.stream().mapToInt(Pos::chunkX).toArray();
        int[] zs = players.stream().mapToInt(Pos::chunkZ).toArray();
        for (Chunk column : world.getChunks()) {
            if (isFar(column.getChunkX(), column.getChunkZ(), xs, zs)) {
                world.unloadChunk(column);
            }
        }
        if (source instanceof TerrainFeed feed) {
            feed.forget(column -> isFar(2 * column.x(), 2 * column.z(), xs, zs));
        }
    }

    private static boolean isFar(long x, long z, int[] playerXs, int[] playerZs) {
        for (int i = 0; i < playerXs.length; i++) {
            if (Math.abs(x - playerXs[i]) <= KEEP_COLUMNS && Math.abs(z - playerZs[i]) <= KEEP_COLUMNS) {
                return false;
            }
        }
        return true;
    }
}
