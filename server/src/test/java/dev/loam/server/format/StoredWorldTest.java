package dev.loam.server.format;

import static dev.loam.server.TestServer.await;
import static dev.loam.server.TestServer.until;
import static dev.loam.server.format.SampleWorld.ADA;
import static dev.loam.server.format.SampleWorld.CART;
import static dev.loam.server.format.SampleWorld.DEFERRED;
import static dev.loam.server.format.SampleWorld.DUE_LATE;
import static dev.loam.server.format.SampleWorld.DUE_SOON;
import static dev.loam.server.format.SampleWorld.JOURNALED;
import static dev.loam.server.format.SampleWorld.NEVER_SAVED;
import static dev.loam.server.format.SampleWorld.NOTE;
import static dev.loam.server.format.SampleWorld.ON_PLANET;
import static dev.loam.server.format.SampleWorld.REQUESTED;
import static dev.loam.server.format.SampleWorld.SAVED;
import static dev.loam.server.format.SampleWorld.SCORE;
import static dev.loam.server.format.SampleWorld.TAKEN;
import static dev.loam.server.format.SampleWorld.TICKET;
import static dev.loam.server.format.SampleWorld.globe;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Message;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.v1.Voxels;
import dev.loam.server.TestServer;
import dev.loam.server.api.Entity;
import dev.loam.server.api.GameWorld;
import dev.loam.server.cli.Cli;
import dev.loam.server.embed.DataFolder;
import dev.loam.server.storage.Envelope;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.format.JournalEntry;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.storage.format.StoredBackup;
import dev.loam.server.storage.format.StoredBan;
import dev.loam.server.storage.format.StoredChunk;
import dev.loam.server.storage.format.StoredEntry;
import dev.loam.server.storage.format.StoredPlayer;
import dev.loam.server.storage.format.StoredTicket;
import dev.loam.server.storage.format.StoredWorld;
import dev.loam.server.world.Ticket;
import dev.loam.server.world.WorldAdmin;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opens a crashed server's folder, and an earlier backup of it, as format version 1 wrote them. */
class StoredWorldTest {
    @TempDir
    Path folder;

    private Path data;

    @BeforeEach
    void unpack() throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(Path.of("src/test/resources/format-1.zip"));
                Stream<Path> files = Files.walk(zip.getPath(""))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = folder.resolve(file.toString());
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy);
            }
        }
        data = folder.resolve("data");
    }

    @Test
    void itHasEveryTableAndEveryKindOfRecord() throws Exception {
        Set<Table> tables = new HashSet<>();
        Set<Integer> tileLevels = new HashSet<>();
        List<Message> messages = new ArrayList<>();
        try (DataFolder open = DataFolder.open(data, 0)) {
            for (Table table : Table.values()) {
                open.store().scan(table, new byte[0], (key, value) -> {
                    tables.add(table);
                    if (table != Table.QUARANTINE) {
                        collect(Envelope.open(key, value, recordOf(table).getParserForType()), messages);
                    }
                });
            }
            open.store()
                    .scan(
                            Table.TILE,
                            new byte[0],
                            (key, value) -> tileLevels.add(Keys.tileOf(key).level()));
        }
        byte[] backup = Files.readAllBytes(folder.resolve("backups/backups/1"));
        collect(Envelope.open(new byte[0], backup, StoredBackup.parser()), messages);

        assertThat(tables).containsExactlyInAnyOrder(Table.values());
        assertThat(tileLevels).containsExactlyInAnyOrder(0, 1, 2, 3, 4);
        assertThat(messages.stream().map(Message::getDescriptorForType))
                .containsAll(StoredWorld.getDescriptor().getFile().getMessageTypes());
        assertThat(messages.stream()
                        .filter(StateEntry.class::isInstance)
                        .map(entry -> ((StateEntry) entry).getKind().getValueDescriptor()))
                .containsAll(StateEntry.Kind.getDescriptor().getValues());
        assertThat(messages)
                .allMatch(message -> message.getUnknownFields().asMap().isEmpty());
    }

    @Test
    void aServerFindsAllThatWasSavedAndAllThatWasOnlyInTheJournal() throws Exception {
        new Cli(data).ok("check");
        try (TestServer server = SampleWorld.serve(data)) {
            assertSaved(server);
            assertThat(block(server.admin(), JOURNALED)).isEqualTo("stone");
            assertThat(block(server.admin(), NEVER_SAVED)).isEqualTo("air");
            SampleWorld.inGame(server, world -> {
                assertThat(world.data(JOURNALED).get(NOTE)).contains("journal");
                assertThat(world.data(SAVED.chunk()).get(SCORE)).isEmpty();
            });
            until(() -> block(server.admin(), DUE_SOON).equals("stone"));
            until(() -> await(globe(server).tickets()).size() == 2);
            assertThat(await(globe(server).tickets())).map(Ticket::column).containsOnly(TAKEN, REQUESTED);

            assertThat(block(server.admin(), DEFERRED)).isEqualTo("fuse");
            await(server.admin().addTicket(new Ticket(DEFERRED.chunk().column(), "test", "", 0, false, null)));
            until(() -> block(server.admin(), DEFERRED).equals("stone"));

            Position afar = Position.standingIn(SAVED.plus(300, 0, 0));
            WorldClient watcher = server.connect(server.player("cy").start(afar).horizon(512));
            int stone = watcher.world().blockId("stone");
            until(() -> watcher.world().seenBlock(SAVED).orElse(0) == stone
                    && watcher.world().seenBlock(JOURNALED).orElse(0) == stone);
        }
        new Cli(data).ok("check");
    }

    @Test
    void itsBackupRestores() throws Exception {
        Path restored = folder.resolve("restored");
        new Cli(restored).ok("restore", folder.resolve("backups"));
        try (TestServer server = SampleWorld.serve(restored)) {
            assertSaved(server);
            assertThat(block(server.admin(), JOURNALED)).isEqualTo("air");
            SampleWorld.inGame(
                    server,
                    world -> assertThat(world.data(SAVED.chunk()).get(SCORE)).contains(1L));
        }
    }

    private static void assertSaved(TestServer server) {
        assertThat(server.join("ada").position()).isEqualTo(ADA);
        assertThatThrownBy(() -> server.join("eve")).hasMessageContaining("dug up the spawn");
        SampleWorld.awaitSpawn(server);
        assertThat(Stream.of(SAVED, DUE_LATE, NEVER_SAVED.plus(1, 0, 0)).map(at -> block(server.admin(), at)))
                .containsExactly("stone", "fuse", "grass");
        assertThat(block(globe(server), ON_PLANET)).isEqualTo("fuse");
        assertThat(globe(server).info().getPlanet().getRadius()).isEqualTo(1000);
        assertThat(await(server.admin().tickets())).contains(TICKET);
        assertThat(await(globe(server).tickets())).map(Ticket::column).contains(TAKEN);
        SampleWorld.inGame(server, StoredWorldTest::assertGame);
    }

    private static void assertGame(GameWorld world) {
        Entity cart = world.entities(CART.block().chunk()).get(0);
        assertThat(cart.kind()).isEqualTo("cart");
        assertThat(cart.position()).isEqualTo(CART);
        assertThat(world.spawn("cart", CART).id()).isGreaterThan(cart.id());
        assertThat(world.network("rail", SAVED).orElseThrow().blocks()).containsExactly(SAVED);
        assertThat(world.lastChange(SAVED.chunk())).isPresent();
        assertThat(Stream.of(
                                world.data(),
                                world.data(SAVED.chunk().column()),
                                world.data(SAVED.chunk()),
                                world.data(SAVED),
                                cart.data(),
                                world.players().get(0).data())
                        .map(owner -> owner.get(NOTE).orElse("nothing")))
                .containsExactly("world", "column", "chunk", "block", "entity", "player");
    }

    private static String block(WorldAdmin world, BlockPos at) {
        return world.info().getBlocks(await(world.block(at)));
    }

    private static Message recordOf(Table table) {
        return switch (table) {
            case WORLD -> StoredWorld.getDefaultInstance();
            case CHUNK -> StoredChunk.getDefaultInstance();
            case TILE -> Voxels.getDefaultInstance();
            case JOURNAL -> JournalEntry.getDefaultInstance();
            case TICKET -> StoredTicket.getDefaultInstance();
            case STATE -> StoredEntry.getDefaultInstance();
            case PLAYER -> StoredPlayer.getDefaultInstance();
            case BAN -> StoredBan.getDefaultInstance();
            case QUARANTINE -> throw new IllegalArgumentException("its values may be anything");
        };
    }

    /** Adds every message that is in a value, however deep. */
    private static void collect(Object value, List<Message> messages) {
        if (value instanceof Message message) {
            messages.add(message);
            message.getAllFields().values().forEach(field -> collect(field, messages));
        } else if (value instanceof List<?> list) {
            list.forEach(item -> collect(item, messages));
        }
    }
}
