package dev.loam.server.world.game;

import dev.loam.server.api.Entity;
import dev.loam.server.api.GameWorld;
import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiConsumer;

/** Ticks the entities in the zone. When the budget is short they take turns, so all slow down alike. */
final class EntityTicks {
    private final Game game;

    /** The chunks that have entities and are in the zone. */
    private final Set<LiveChunk> ticking = new ObjectLinkedOpenHashSet<>();

    /** Those who have not yet had their turn in this round. */
    private final Queue<LiveEntity> round = new ArrayDeque<>();

    EntityTicks(Game game) {
        this.game = game;
    }

    /** The chunk has entered or left the zone, or gained its first entity, or lost its last. */
    void review(LiveChunk chunk) {
        chunk.ticksEntities =
                chunk.entities != null && !chunk.entities.isEmpty() && game.activation.entityZone.covers(chunk.pos);
        if (chunk.ticksEntities) {
            ticking.add(chunk);
        } else {
            ticking.remove(chunk);
        }
    }

    void run() {
        if (ticking.isEmpty() && round.isEmpty()) {
            return;
        }
        Budget budget = new Budget(game, game.host.config().entities().perTick());
        finishRound(budget);
        if (budget.left() > 0) {
            ticking.forEach(chunk -> round.addAll(chunk.entities()));
            finishRound(budget);
        }
    }

    private void finishRound(Budget budget) {
        int ticked = 0;
        while (budget.left() > 0 && !round.isEmpty()) {
            LiveEntity entity = round.remove();
            if (entity.onTick != null
                    && entity.tickedIn != game.tick
                    && entity.chunk != null
                    && entity.chunk.ticksEntities) {
                tick(entity, entity.onTick);
                budget.spend(1);
                ticked++;
            }
        }
        game.host.count(Host.Event.ENTITY_TICKED, ticked);
    }

    private void tick(LiveEntity entity, Hook<BiConsumer<GameWorld, Entity>> hook) {
        entity.tickedIn = game.tick;
        Throwable thrown =
                game.stage.attempt(hook.module(), () -> hook.callback().accept(game.world, entity));
        if (thrown instanceof NotLoadedException) {
            game.callbacks.undo();
        } else {
            game.callbacks.finish(thrown);
        }
    }
}
