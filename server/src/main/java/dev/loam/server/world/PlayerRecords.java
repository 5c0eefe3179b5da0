package dev.loam.server.world;

import dev.loam.server.storage.Read;
import dev.loam.server.storage.WorldRecords;
import dev.loam.server.storage.format.StoredPlayer;
import it.unimi.dsi.fastutil.objects.Object2LongLinkedOpenHashMap;
import it.unimi.dsi.fastutil.objects.Object2LongMap;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Remembers where players are: when they leave, and now and then while they move, in case of a crash. */
final class PlayerRecords {
    private static final long SAVE_DELAY_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final WorldContext context;
    private final WorldRecords records;
    private final Commits commits;

    /** The version of each present player's record. One whose record is damaged has none, and is never saved. */
    private final Object2LongMap<Player> versions = new Object2LongOpenHashMap<>();

    private final Object2LongLinkedOpenHashMap<Player> dueNanos = new Object2LongLinkedOpenHashMap<>();

    /** Newer than what the store would answer. */
    private final Map<String, StoredPlayer> uncommitted = new HashMap<>();

    PlayerRecords(WorldContext context, WorldRecords records, Commits commits) {
        this.context = context;
        this.records = records;
        this.commits = commits;
    }

    /** Nobody of this name may be in the world until the answer has come. */
    void read(String name, Consumer<Read<StoredPlayer>> then) {
        StoredPlayer latest = uncommitted.get(name);
        if (latest != null) {
            then.accept(new Read.Found<>(latest));
        } else {
            context.onWorker(() -> records.readPlayer(name), then);
        }
    }

    void whenSaved(String name, Runnable task) {
        if (uncommitted.containsKey(name)) {
            commits.whenDurable(task);
        } else {
            task.run();
        }
    }

    /** A leave is always saved, so while this is false nobody may come in, even in their own place. */
    boolean hasRoom() {
        return !commits.isBacklogFull();
    }

    void joined(Player player, long version) {
        versions.put(player, version);
        moved(player);
    }

    boolean canSave(Player player) {
        return versions.containsKey(player);
    }

    void moved(Player player) {
        if (!player.unsaved) {
            player.unsaved = true;
            dueNanos.put(player, context.nowNanos() + SAVE_DELAY_NANOS);
        }
    }

    void left(Player player) {
        if (player.unsaved) {
            save(player);
        }
        versions.removeLong(player);
    }

    void saveDue() {
        while (commits.isKeepingUp()
                && !dueNanos.isEmpty()
                && context.nowNanos() - dueNanos.getLong(dueNanos.firstKey()) >= 0) {
            save(dueNanos.firstKey());
        }
    }

    void save(Player player) {
        player.unsaved = false;
        dueNanos.removeLong(player);
        if (!canSave(player)) {
            return;
        }
        String name = player.name();
        StoredPlayer record = StoredPlayer.newBuilder()
                .setWorld(context.config().name())
                .setVersion(versions.mergeLong(player, 1, Long::sum))
                .setPose(player.position.toWire())
                .addAllData(player.data)
                .build();
        uncommitted.put(name, record);
        commits.open().save(name, record);
        commits.whenDurable(() -> uncommitted.remove(name, record));
    }
}
