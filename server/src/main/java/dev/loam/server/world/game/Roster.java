package dev.loam.server.world.game;

import dev.loam.protocol.v1.DataChanges;
import dev.loam.protocol.v1.Datum;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.api.Player;
import dev.loam.server.storage.StateEntries;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.storage.format.StoredEntry;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The players who are present, and the data that is in no chunk: theirs and the world's. */
final class Roster implements Shelf.Owner {
    /** What is shared of it goes to a joiner in one message. */
    private static final int MAX_WORLD_BYTES = 4 << 20;

    final Shelf worldData;

    private final Game game;
    private final Set<GamePlayer> players = new LinkedHashSet<>();

    // The latest change of each key since the last flush: the world's for storing, and everybody's for sending.
    private final Map<String, StateEntry> unwritten = new LinkedHashMap<>();
    private final Map<String, StateEntry> unsent = new LinkedHashMap<>();
    private final Map<GamePlayer, Map<String, StateEntry>> unsentByPlayer = new LinkedHashMap<>();
    private final Set<GamePlayer> unsaved = new LinkedHashSet<>();
    private long playerBytes;

    Roster(Game game) {
        this.game = game;
        worldData = new Shelf(game.stage, MAX_WORLD_BYTES, this);
    }

    List<Player> players() {
        return List.copyOf(players);
    }

    void add(GamePlayer player) {
        players.add(player);
        recount(player, player.data.memoryBytes());
        sendWorldData(List.of(player), worldData.entries());
        sendOwnData(player, player.data.entries());
    }

    void remove(GamePlayer player) {
        players.remove(player);
        player.present = false;
        recount(player, 0);
    }

    @Override
    public void admit(StateEntry entry) {}

    @Override
    public void changed(StateEntry entry) {
        unwritten.put(entry.getName(), entry);
        if (entry.getShared()) {
            unsent.put(entry.getName(), entry);
        }
    }

    void changed(GamePlayer player, StateEntry entry) {
        Map<String, StateEntry> shared = unsentByPlayer.computeIfAbsent(player, key -> new LinkedHashMap<>());
        if (entry.getShared()) {
            shared.put(entry.getName(), entry);
        }
    }

    void flush() {
        if (unwritten.isEmpty() && unsentByPlayer.isEmpty()) {
            return;
        }
        unwritten
                .values()
                .forEach(entry ->
                        game.host.write(StoredEntry.newBuilder().setEntry(entry).build()));
        sendWorldData(players, unsent.values());
        unsentByPlayer.forEach((player, shared) -> {
            unsaved.add(player);
            sendOwnData(player, shared.values());
            recount(player, player.data.memoryBytes());
        });
        unwritten.clear();
        unsent.clear();
        unsentByPlayer.clear();
    }

    void savePlayers() {
        unsaved.forEach(player -> player.seat.save(player.data.entries()));
        unsaved.clear();
    }

    long memoryBytes() {
        return worldData.memoryBytes() + playerBytes;
    }

    private void recount(GamePlayer player, int bytes) {
        playerBytes += bytes - player.countedBytes;
        player.countedBytes = bytes;
    }

    private static void sendWorldData(Collection<GamePlayer> receivers, Collection<StateEntry> entries) {
        shared(entries).ifPresent(data -> {
            ServerMessage message =
                    ServerMessage.newBuilder().setWorldData(data).build();
            receivers.forEach(player -> player.seat.send(message));
        });
    }

    private static void sendOwnData(GamePlayer player, Collection<StateEntry> entries) {
        shared(entries)
                .ifPresent(data -> player.seat.send(
                        ServerMessage.newBuilder().setPlayerData(data).build()));
    }

    private static Optional<DataChanges> shared(Collection<StateEntry> entries) {
        List<Datum> data = StateEntries.shared(entries);
        return data.isEmpty()
                ? Optional.empty()
                : Optional.of(DataChanges.newBuilder().addAllData(data).build());
    }
}
