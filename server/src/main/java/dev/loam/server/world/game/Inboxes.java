package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.storage.format.StoredEntry;
import it.unimi.dsi.fastutil.ints.Int2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The updates that wait for inactive chunks. Inboxes are all in memory and have a record each, so that neither
 * deferring nor delivering has to load or store the chunk itself. Each update counts against one player's quota: that
 * of the player who is acting, or else of the nearest whose zone could have caused it.
 */
final class Inboxes {
    private static final int INBOX_BYTES = 256;
    private static final int UPDATE_BYTES = 56;
    private static final String NOBODY = "";

    /** Who pays for the edit, request or move that is being handled. */
    @Nullable
    String actor;

    private final Game game;
    private final Host host;
    private final Map<ChunkPos, Inbox> inboxes = new HashMap<>();
    private final Set<ChunkPos> unwritten = new LinkedHashSet<>();
    private final Object2IntOpenHashMap<String> countByPayer = new Object2IntOpenHashMap<>();
    private int count;

    /** Who is nearest to the chunks that have been asked about since the last flush. */
    private final Map<ChunkPos, String> nearest = new HashMap<>();

    /** Takes a deferred update, or returns false to leave it for a later run of the server. */
    interface Receiver {
        boolean take(int index, int order);
    }

    /** Fails a callback that would defer more than there is room for. Players may be shown the message. */
    static final class FullException extends IllegalStateException {
        private static final long serialVersionUID = 1;

        FullException() {
            super("too many updates wait for inactive chunks (updates.max_deferred, or max_deferred_per_player)");
        }
    }

    private record Deferred(int order, String payer) {}

    private static final class Inbox {
        final Int2ObjectMap<Deferred> byBlock = new Int2ObjectLinkedOpenHashMap<>(2);

        /** Whether all that is in it has been offered, and left. */
        boolean offered;
    }

    Inboxes(Game game) {
        this.game = game;
        host = game.host;
    }

    /** An operator has no player. */
    static String payerFor(@Nullable GamePlayer player) {
        return player == null ? NOBODY : player.name();
    }

    void restore(StoredEntry stored) {
        Inbox inbox = inboxes.computeIfAbsent(ChunkPos.from(stored.getChunk()), key -> new Inbox());
        for (StateEntry part : stored.getEntry().getDataList()) {
            String payer = part.getName();
            for (int i = 0; i < part.getWordsCount(); i += 2) {
                inbox.byBlock.put(part.getWords(i), new Deferred(part.getWords(i + 1), payer));
                charge(payer, 1);
            }
        }
    }

    boolean hasNews(ChunkPos chunk) {
        Inbox inbox = inboxes.isEmpty() ? null : inboxes.get(chunk);
        return inbox != null && !inbox.offered;
    }

    /** A callback that comes only once cannot be tried again, so it has a reserve beyond the limits. */
    boolean hasRoomFor(List<Blocks.Crossing> crossings, boolean withReserve) {
        if (crossings.isEmpty()) {
            return true;
        }
        long room = room(payer(crossings), withReserve);
        return crossings.size() <= room
                || crossings.stream().filter(crossing -> find(crossing) == null).count() <= room;
    }

    /** Takes them all: the caller has made sure of the room. */
    void defer(List<Blocks.Crossing> crossings) {
        if (crossings.isEmpty()) {
            return;
        }
        String payer = payer(crossings);
        for (Blocks.Crossing crossing : crossings) {
            Deferred old = find(crossing);
            if (old == null || rank(crossing.order()) < rank(old.order)) {
                Inbox inbox = inboxes.computeIfAbsent(crossing.chunk(), key -> new Inbox());
                inbox.byBlock.put(crossing.index(), new Deferred(crossing.order(), old == null ? payer : old.payer));
                inbox.offered = false;
                charge(payer, old == null ? 1 : 0);
                unwritten.add(crossing.chunk());
                host.count(Host.Event.UPDATE_DEFERRED, 1);
            }
        }
    }

    void cancel(ChunkPos chunk, int index) {
        Inbox inbox = inboxes.isEmpty() ? null : inboxes.get(chunk);
        Deferred old = inbox == null ? null : inbox.byBlock.remove(index);
        if (inbox != null && old != null) {
            charge(old.payer, -1);
            shrunk(chunk, inbox);
        }
    }

    /** Offers what waits for a chunk, and returns how many updates that was. */
    int offer(ChunkPos chunk, Receiver receiver) {
        Inbox inbox = inboxes.get(chunk);
        if (inbox == null || inbox.offered) {
            return 0;
        }
        int size = inbox.byBlock.size();
        for (var updates = inbox.byBlock.int2ObjectEntrySet().iterator(); updates.hasNext(); ) {
            Int2ObjectMap.Entry<Deferred> update = updates.next();
            if (receiver.take(update.getIntKey(), update.getValue().order)) {
                charge(update.getValue().payer, -1);
                updates.remove();
            }
        }
        inbox.offered = true;
        if (inbox.byBlock.size() < size) {
            shrunk(chunk, inbox);
        }
        return size;
    }

    void flush() {
        for (ChunkPos chunk : unwritten) {
            host.write(StoredEntry.newBuilder()
                    .setChunk(chunk.toWire())
                    .setEntry(entry(inboxes.get(chunk)))
                    .build());
        }
        unwritten.clear();
        nearest.clear();
    }

    long memoryBytes() {
        return (long) (inboxes.size() + countByPayer.size()) * INBOX_BYTES + (long) count * UPDATE_BYTES;
    }

    private void shrunk(ChunkPos chunk, Inbox inbox) {
        unwritten.add(chunk);
        if (inbox.byBlock.isEmpty()) {
            inboxes.remove(chunk);
        }
    }

    /** What tickets and anchors cause with no player near may take half, so that it cannot shut the players out. */
    long room(String payer, boolean withReserve) {
        WorldConfig.Updates limits = host.config().updates();
        long all = limits.maxDeferred();
        long quota = payer.equals(NOBODY) ? (all + 1) / 2 : limits.maxDeferredPerPlayer();
        if (withReserve) {
            all += (all + 1) / 2;
            quota += (quota + 1) / 2;
        }
        return Math.max(0, Math.min(all - count, quota - countByPayer.getInt(payer)));
    }

    private @Nullable Deferred find(Blocks.Crossing crossing) {
        Inbox inbox = inboxes.get(crossing.chunk());
        return inbox == null ? null : inbox.byBlock.get(crossing.index());
    }

    private void charge(String payer, int updates) {
        count += updates;
        if (countByPayer.addTo(payer, updates) + updates == 0) {
            countByPayer.removeInt(payer);
        }
    }

    private String payer(List<Blocks.Crossing> crossings) {
        return actor != null ? actor : nearest.computeIfAbsent(crossings.get(0).chunk(), this::nearestPlayer);
    }

    private String nearestPlayer(ChunkPos chunk) {
        long beyond = ChunkPos.chunksSpanning(host.config().updates().zone().leaveDistance()) + 2L;
        long least = beyond * beyond;
        String name = NOBODY;
        for (GamePlayer player : game.roster.present()) {
            long squared = host.geometry().distanceSquared(chunk, player.view.center());
            if (squared < least) {
                least = squared;
                name = player.name();
            }
        }
        return name;
    }

    private static StateEntry.Builder entry(@Nullable Inbox inbox) {
        StateEntry.Builder entry =
                StateEntry.newBuilder().setKind(StateEntry.Kind.INBOX).setRemoved(inbox == null);
        if (inbox != null) {
            Map<String, StateEntry.Builder> parts = new LinkedHashMap<>();
            for (Int2ObjectMap.Entry<Deferred> update : inbox.byBlock.int2ObjectEntrySet()) {
                parts.computeIfAbsent(
                                update.getValue().payer,
                                payer -> StateEntry.newBuilder().setName(payer))
                        .addWords(update.getIntKey())
                        .addWords(update.getValue().order);
            }
            parts.values().forEach(entry::addData);
        }
        return entry;
    }

    /** The sooner order wins. A bare wake comes last, because the block that it finds may ignore it. */
    private static int rank(int order) {
        return UpdateQueue.delayOf(order) == 0 ? Integer.MAX_VALUE : order;
    }
}
