package dev.loam.server.world.game;

import dev.loam.protocol.v1.DataChanges;
import dev.loam.protocol.v1.Datum;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.storage.StateEntries;
import dev.loam.server.storage.format.StateEntry;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The players who are present, and their data. */
final class Roster {
    private final Set<GamePlayer> players = new LinkedHashSet<>();

    /** Those whose data has changed since the last flush, with the latest change of each shared key. */
    private final Map<GamePlayer, Map<String, StateEntry>> unsent = new LinkedHashMap<>();

    private final Set<GamePlayer> unsaved = new LinkedHashSet<>();
    private long memoryBytes;

    Collection<GamePlayer> present() {
        return players;
    }

    void add(GamePlayer player) {
        players.add(player);
        recount(player, player.data.memoryBytes());
        send(player, player.data.entries());
    }

    void remove(GamePlayer player) {
        players.remove(player);
        player.present = false;
        recount(player, 0);
    }

    void changed(GamePlayer player, StateEntry entry) {
        Map<String, StateEntry> shared = unsent.computeIfAbsent(player, key -> new LinkedHashMap<>());
        if (entry.getShared()) {
            shared.put(entry.getName(), entry);
        }
    }

    void flush() {
        if (unsent.isEmpty()) {
            return;
        }
        unsent.forEach((player, shared) -> {
            unsaved.add(player);
            send(player, shared.values());
            recount(player, player.data.memoryBytes());
        });
        unsent.clear();
    }

    void savePlayers() {
        unsaved.forEach(player -> player.seat.save(player.data.entries()));
        unsaved.clear();
    }

    long memoryBytes() {
        return memoryBytes;
    }

    private void recount(GamePlayer player, int bytes) {
        memoryBytes += bytes - player.countedBytes;
        player.countedBytes = bytes;
    }

    private static void send(GamePlayer player, Collection<StateEntry> entries) {
        List<Datum> data = StateEntries.shared(entries);
        if (!data.isEmpty()) {
            player.seat.send(ServerMessage.newBuilder()
                    .setPlayerData(DataChanges.newBuilder().addAllData(data))
                    .build());
        }
    }
}
