package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PagePos;
import dev.loam.server.world.PublishedChunk;
import dev.loam.server.world.Tenant;

/** Has the game's systems follow chunks into memory and out of it. */
final class Tenancy implements Tenant {
    private final Game game;

    Tenancy(Game game) {
        this.game = game;
    }

    @Override
    public void loaded(ChunkPos pos, PublishedChunk chunk) {
        boolean hasState = chunk instanceof PublishedChunk.Encoded encoded
                && encoded.state().getEntriesCount() > 0;
        if (game.columns.loaded(pos) || hasState || game.borders.awaits(pos)) {
            game.chunks.find(pos);
            game.flush();
        }
        if (!game.stopped) {
            game.loadEvents.loaded(pos, chunk);
        }
    }

    @Override
    public void held(PagePos page, long slots) {
        if (slots != 0 && !game.stopped) {
            game.loadEvents.held(page, slots);
        }
    }

    @Override
    public void unloading(PagePos page, long slots) {
        if (!game.stopped) {
            game.loadEvents.unloading(page, slots);
        }
        game.chunks.forEach(page, slots, chunk -> {
            game.activation.set(chunk, LiveChunk.UNWANTED);
            game.activation.stir(chunk);
        });
        game.flushAll();
    }

    @Override
    public void unloaded(PagePos page, long slots) {
        game.chunks.forEach(page, slots, chunk -> {
            game.entities.unloaded(chunk);
            game.chunks.drop(chunk);
            game.networks.unloaded(chunk);
        });
        game.columns.unloaded(page, slots);
    }
}
