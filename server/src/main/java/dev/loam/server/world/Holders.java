package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;
import java.util.List;
import java.util.Locale;

/**
 * What keeps one chunk in memory.
 *
 * @param state absent, queued, loading, resident, cached or unavailable
 * @param game why the game holds it: its vetoes, anchors, networks and cascades
 * @param changesSinceSave above 0 while the chunk waits for a snapshot, which holds it too
 * @param pendingRequests the edits and other requests that hold it while they wait
 */
public record Holders(
        ChunkPos chunk,
        String state,
        List<String> players,
        List<Ticket> tickets,
        List<String> game,
        long changesSinceSave,
        int pendingRequests) {

    static Holders of(ChunkPos chunk, Engine engine) {
        Page page = engine.chunks.residency().page(chunk.page());
        if (page == null || !engine.chunks.heights().contains(chunk.y())) {
            return new Holders(chunk, label(ChunkState.ABSENT), List.of(), List.of(), List.of(), 0, 0);
        }
        List<String> players = engine.players.all().stream()
                .filter(player -> player.view().holds(chunk))
                .map(Player::name)
                .toList();
        List<Ticket> tickets = engine.tickets.list().stream()
                .filter(ticket -> ticket.covers(chunk.column(), engine.chunks.geometry()))
                .toList();
        DirtyChunk dirty = engine.chunks.dirty().get(chunk);
        List<String> game = engine.host.reasonsToHold(chunk);
        int others =
                page.holders(chunk.slot()) - game.size() - players.size() - tickets.size() - (dirty == null ? 0 : 1);
        String state = page.chunk(chunk.slot()) instanceof PublishedChunk.Unavailable
                ? "unavailable"
                : label(page.state(chunk.slot()));
        return new Holders(chunk, state, players, tickets, game, dirty == null ? 0 : dirty.changesSinceSave(), others);
    }

    private static String label(ChunkState state) {
        return state.name().toLowerCase(Locale.ROOT);
    }
}
