package dev.loam.sim;

import dev.loam.client.ClientListener;
import dev.loam.client.Disconnection;
import dev.loam.client.OtherPlayer;
import dev.loam.client.WorldClient;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.Position;
import dev.loam.protocol.v1.ViewDistance;
import dev.loam.protocol.v1.Welcome;
import dev.loam.sim.report.Tally;
import dev.loam.sim.report.Tally.Count;
import org.jspecify.annotations.Nullable;

/** Counts what one bot is sent, and hands each event to the check that it concerns. Owned by the bot's event loop. */
final class BotListener implements ClientListener {
    private final Bot bot;
    private final Tally tally;
    private final ClientListener watcher;

    /** Null unless the bot decodes every chunk. */
    private final char @Nullable [] decoded;

    BotListener(Bot bot, boolean decodesAll) {
        this.bot = bot;
        decoded = decodesAll ? new char[ChunkPos.VOLUME] : null;
        tally = bot.tally;
        watcher = bot.behaviour.watcher().orElse(new ClientListener() {});
    }

    @Override
    public void onWelcome(WorldClient client) {
        bot.onWelcome(client);
    }

    @Override
    public void onInterrupted(Disconnection why) {
        bot.onInterrupted(why);
    }

    @Override
    public void onWorldChanged(Welcome welcome) {
        bot.onWorldChanged();
    }

    @Override
    public void onCorrection(Position position, String detail) {
        bot.onCorrection(position, detail);
    }

    @Override
    public void onDisconnect(Disconnection why) {
        bot.onDisconnect(why);
    }

    @Override
    public void onChunk(ChunkPos chunk, long revision) {
        tally.add(Count.CHUNKS_RECEIVED, 1);
        if (chunk.level() > 0) {
            tally.add(Count.TILES_RECEIVED, 1);
        }
        bot.view().received(chunk);
        if (decoded != null && bot.client().world().voxels(chunk, decoded).isPresent()) {
            tally.add(Count.CHUNKS_DECODED, 1);
        }
    }

    @Override
    public void onCacheHit(ChunkPos chunk) {
        tally.add(Count.CHUNKS_FROM_CACHE, 1);
    }

    @Override
    public void onUniformChunks(PagePos page, long slots, int block) {
        tally.add(Count.CHUNKS_RECEIVED, Long.bitCount(slots));
        tally.add(Count.TILES_RECEIVED, page.level() > 0 ? Long.bitCount(slots) : 0);
        PagePos.forEachSlot(slots, slot -> bot.view().received(page.chunk(slot)));
    }

    @Override
    public void onUnavailable(PagePos page, long slots) {
        tally.add(Count.CHUNKS_UNAVAILABLE, Long.bitCount(slots));
    }

    @Override
    public void onDelta(ChunkPos chunk, long revision) {
        tally.add(Count.DELTAS_RECEIVED, 1);
    }

    @Override
    public void onViewComplete(ChunkPos center, int radiusChunks) {
        tally.add(Count.VIEWS_CHECKED, 1);
        bot.view().completed(center, radiusChunks);
        bot.arriveIfWhole();
    }

    @Override
    public void onHorizonComplete(ChunkPos center) {
        tally.add(Count.HORIZONS_CHECKED, 1);
        bot.view().horizon.completed(center);
        bot.arriveIfWhole();
    }

    @Override
    public void onUnload(PagePos page, long slots) {
        bot.view().unloaded(page, slots);
    }

    @Override
    public void onViewDistance(ViewDistance distance) {
        bot.view().resized(distance);
    }

    @Override
    public void onPlayerMoved(OtherPlayer player) {
        watcher.onPlayerMoved(player);
    }

    @Override
    public void onPlayerLeft(OtherPlayer player) {
        watcher.onPlayerLeft(player);
    }

    @Override
    public void onCrowd() {
        watcher.onCrowd();
    }
}
