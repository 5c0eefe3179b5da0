package dev.loam.server.world.game;

import dev.loam.protocol.v1.DataChanges;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.storage.StateEntries;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.storage.format.StoredEntry;
import dev.loam.server.world.SharedFrame;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The world's own data. A shared value is encoded once, when it is durable, however many are sent it. */
final class WorldData implements Shelf.Owner {
    private static final int MAX_BYTES = 4 << 20;

    final Shelf shelf;

    private final Game game;

    // The latest change of each key since the last flush, and the latest that is shared.
    private final Map<String, StateEntry> unwritten = new LinkedHashMap<>();
    private final Map<String, StateEntry> unsent = new LinkedHashMap<>();

    private final Map<String, SharedFrame> published = new LinkedHashMap<>();

    WorldData(Game game) {
        this.game = game;
        shelf = new Shelf(game.stage, MAX_BYTES, this);
    }

    void restore(StateEntry entry) {
        shelf.restore(entry);
        if (entry.getShared()) {
            publish(entry);
        }
    }

    void greet(GamePlayer player) {
        if (!published.isEmpty()) {
            player.seat.share(List.copyOf(published.values()));
        }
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

    void flush() {
        if (unwritten.isEmpty()) {
            return;
        }
        for (StateEntry entry : unwritten.values()) {
            game.host.write(StoredEntry.newBuilder().setEntry(entry).build());
        }
        if (!unsent.isEmpty()) {
            List<StateEntry> changes = List.copyOf(unsent.values());
            game.host.whenDurable(() -> {
                List<SharedFrame> frames = changes.stream().map(this::publish).toList();
                game.roster.present().forEach(player -> player.seat.share(frames));
            });
        }
        unwritten.clear();
        unsent.clear();
    }

    /** At most as much again is published. */
    long memoryBytes() {
        return (published.isEmpty() ? 1L : 2L) * shelf.memoryBytes();
    }

    private SharedFrame publish(StateEntry entry) {
        DataChanges.Builder change = DataChanges.newBuilder().addAllData(StateEntries.shared(List.of(entry)));
        SharedFrame frame =
                new SharedFrame(entry.getName(), ServerMessage.newBuilder().setWorldData(change));
        if (entry.getRemoved()) {
            published.remove(entry.getName());
        } else {
            published.put(entry.getName(), frame);
        }
        return frame;
    }
}
