package dev.loam.server.format;

import static dev.loam.server.TestServer.await;
import static dev.loam.server.TestServer.until;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Position;
import dev.loam.server.TestServer;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.GameWorld.TicketMode;
import dev.loam.server.api.Key;
import dev.loam.server.api.Priority;
import dev.loam.server.api.Setup;
import dev.loam.server.cli.Cli;
import dev.loam.server.embed.DataFolder;
import dev.loam.server.embed.StartException;
import dev.loam.server.fixture.TestModule;
import dev.loam.server.storage.BanList;
import dev.loam.server.storage.Disk;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.StoreFiles;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.Write;
import dev.loam.server.world.BlockEdit;
import dev.loam.server.world.Ticket;
import dev.loam.server.world.WorldAdmin;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What is in {@code format-1.zip}, and the program that made it: run {@link #main} on the tests' class path with an
 * empty folder, and zip the {@code data} and {@code backups} that it leaves there. The archive stands for the worlds
 * that users have, so a released one is never made anew. A new kind of record gets an archive of its own.
 */
final class SampleWorld {
    static final Key<String> NOTE = Key.ofString("test:note").shared();
    static final Key<Long> SCORE = Key.ofLong("test:score");

    static final BlockPos SAVED = new BlockPos(-3, 5, 7);
    static final BlockPos JOURNALED = SAVED.plus(1, 0, 0);
    static final BlockPos NEVER_SAVED = new BlockPos(9, -1, -9);
    static final BlockPos DUE_SOON = SAVED.plus(0, 2, 0);
    static final BlockPos DUE_LATE = SAVED.plus(0, 4, 0);
    static final BlockPos DEFERRED = new BlockPos(1L << 50, 3, -(1L << 50));
    static final BlockPos ON_PLANET = new BlockPos(4, 1023, -20, -512);
    static final Position CART = new Position(SAVED.plus(-2, 0, 0), 0.25f, 0.5f, 0.75f, 1, -0.5f);
    static final Position ADA = new Position(new BlockPos(2, 0, -4), 0.125f, 0, 0.5f, 2, 0.25f);
    static final ColumnPos TAKEN = new ColumnPos(2, 1, -1);
    static final ColumnPos REQUESTED = new ColumnPos(5, -2, 3);
    static final Ticket TICKET =
            new Ticket(new ColumnPos(-9, 9), "ops", "a farm", 1, true, Instant.parse("9000-01-01T00:00:00Z"), true);

    private static final int STONE = 1;

    private SampleWorld() {}

    /** A server with the sample's game, in which a fuse turns to stone at its update. */
    static TestServer serve(Path data, String... settings) throws StartException {
        Consumer<Setup> game = setup -> {
            setup.block("fuse").onUpdate((world, at) -> world.setBlock(at, STONE));
            setup.entity("cart", (world, cart) -> {});
        };
        Stream<String> always =
                Stream.of("modules.disabled=sandbox", "loading.distance=64", "worlds.globe.spawn.keep_loaded=false");
        return new TestServer(
                data,
                List.of(() -> new TestModule(game)),
                Stream.concat(always, Stream.of(settings)).toArray(String[]::new));
    }

    static WorldAdmin globe(TestServer server) {
        return server.world("globe").admin();
    }

    static void inGame(TestServer server, Consumer<GameWorld> callback) {
        await(server.admin().call(world -> {
            callback.accept(world);
            return true;
        }));
    }

    static void awaitSpawn(TestServer server) {
        until(() -> await(server.admin()
                .call(world -> world.isActive(SAVED.chunk())
                        && world.isActive(NEVER_SAVED.chunk())
                        && world.isLoaded(SAVED.chunk().column()))));
    }

    public static void main(String[] args) throws Exception {
        Path out = Path.of(args[0]);
        Path live = out.resolve("live");
        try (TestServer server = serve(
                live,
                "world.seed=-42",
                "world.min_y=-64",
                "world.max_y=63",
                "worlds.main.world.generator=flat",
                "worlds.globe.world.shape=planet",
                "worlds.globe.world.radius=1000")) {
            build(server);
        }
        try (DataFolder folder = DataFolder.open(live, 0)) {
            new BanList(folder.store()).ban("eve", "dug up the spawn");
            folder.store().write(List.of(new Write(Table.PLAYER, Keys.player("bob"), new byte[] {1, 2, 3})));
        }
        new Cli(live).ok("repair player bob");
        new Cli(live).ok("backup", out.resolve("backups"));
        try (TestServer server = serve(live)) {
            server.join("ada");
            awaitSpawn(server);
            inGame(server, SampleWorld::lastCommit);
            // The copy is what a crash leaves, if it comes before the planet next looks for requests.
            StoreFiles.copy(live.resolve("store"), out.resolve("data/store"));
        }
        Files.copy(live.resolve("loam.properties"), out.resolve("data/loam.properties"));
        for (Path file : Disk.list(out.resolve("data/store"))) {
            if (file.getFileName().toString().startsWith("LOG")) {
                Files.delete(file);
            }
        }
    }

    private static void build(TestServer server) {
        int fuse = server.admin().info().getBlocksList().indexOf("fuse");
        await(server.connect(server.player("ada").start(ADA)).wholeView());
        awaitSpawn(server);
        place(server.admin(), DEFERRED, fuse);
        place(globe(server), ON_PLANET, fuse);
        await(server.admin().addTicket(TICKET));
        inGame(server, world -> {
            world.setBlock(SAVED, STONE);
            world.setBlock(DUE_SOON, fuse);
            world.setBlock(DUE_LATE, fuse);
            world.schedule(DUE_LATE, 1_000_000, Priority.LOW);
            world.connect("rail", SAVED);
            world.data().set(NOTE, "world");
            world.data(SAVED.chunk().column()).set(NOTE, "column");
            world.data(SAVED.chunk()).set(NOTE, "chunk");
            world.data(SAVED.chunk()).set(SCORE, 1L);
            world.data(SAVED).set(NOTE, "block");
            world.spawn("cart", CART).data().set(NOTE, "entity");
            world.players().get(0).data().set(NOTE, "player");
            world.addTicketIn("globe", TAKEN, "taken", 0, TicketMode.TICK);
        });
        until(() -> await(globe(server).tickets()).size() == 1);
    }

    private static void lastCommit(GameWorld world) {
        world.setBlock(JOURNALED, STONE);
        world.setBlock(NEVER_SAVED, 0);
        world.schedule(DUE_SOON, 5);
        world.schedule(DEFERRED, 1);
        world.data(SAVED.chunk()).remove(SCORE);
        world.data(JOURNALED).set(NOTE, "journal");
        world.addTicketIn("globe", REQUESTED, "requested", 0, TicketMode.LOAD_ONLY);
    }

    private static void place(WorldAdmin world, BlockPos at, int block) {
        BlockEdit edit = new BlockEdit();
        edit.set(at, block);
        await(world.edit(edit));
    }
}
