package dev.loam.server.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.server.fixture.MemoryStore;
import dev.loam.server.storage.Envelope;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.Progress;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.WorldStore;
import dev.loam.server.storage.Write;
import dev.loam.server.storage.format.StoredPlayer;
import dev.loam.server.storage.format.StoredWorld;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopyTest {
    private final WorldStore source = new MemoryStore();
    private final WorldStore destination = new MemoryStore();

    @ParameterizedTest
    @ValueSource(strings = {"main space", "space main"})
    void playersWhoHaveSwappedWorldsSinceTheLastCopyBothArrive(String order) throws Exception {
        put(destination, "p", "main", 1);
        put(destination, "q", "space", 1);
        put(source, "p", "space", 2);
        put(source, "q", "main", 2);

        for (String world : order.split(" ", -1)) {
            Copy.run(source, destination, world, true, new Progress());
        }

        assertThat(List.of(worldOf("p"), worldOf("q"))).containsExactly("space", "main");
    }

    @Test
    void withoutReplaceAnotherWorldsPlayerOfTheSameNameIsKeptAndCounted() throws Exception {
        put(destination, "p", "space", 1);
        put(source, "p", "main", 9);

        assertThat(Copy.run(source, destination, "main", false, new Progress()).playersKept())
                .isOne();
        assertThat(worldOf("p")).isEqualTo("space");
    }

    @Test
    void aWorldWhoseRecordIsDamagedReplacesNothing() throws Exception {
        put(destination, "p", "main", 1);
        source.write(List.of(new Write(Table.WORLD, new Keys("main").world(), new byte[] {9})));

        assertThatThrownBy(() -> Copy.run(source, destination, "main", true, new Progress()))
                .hasMessageContaining("damaged");
        assertThat(worldOf("p")).isEqualTo("main");
    }

    private static void put(WorldStore store, String player, String world, long version) throws StorageException {
        store.write(List.of(
                Envelope.put(Table.WORLD, new Keys(world).world(), StoredWorld.getDefaultInstance()),
                Envelope.put(
                        Table.PLAYER,
                        Keys.player(player),
                        StoredPlayer.newBuilder()
                                .setWorld(world)
                                .setVersion(version)
                                .build())));
    }

    private String worldOf(String player) throws StorageException {
        byte[] key = Keys.player(player);
        return Envelope.open(key, destination.read(Table.PLAYER, List.of(key)).get(0), StoredPlayer.parser())
                .getWorld();
    }
}
