package dev.loam.server.world;

import static dev.loam.server.api.Rendering.AUTO;
import static java.util.Objects.requireNonNullElse;

import dev.loam.protocol.v1.Fog;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.api.Rendering;
import dev.loam.server.config.WorldConfig;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Tells each player their render distance and fog: the game's if it has set any, and else those of the settings. */
final class Weather {
    private final WorldContext context;
    private @Nullable Rendering chosen;
    private Rendering told;

    Weather(WorldContext context) {
        this.context = context;
        told = current();
    }

    Rendering current() {
        if (chosen != null) {
            return chosen;
        }
        WorldConfig.Render render = context.config().render();
        return new Rendering(
                requireNonNullElse(render.distance(), AUTO),
                render.fog(),
                requireNonNullElse(render.fogStart(), AUTO),
                requireNonNullElse(render.fogEnd(), AUTO),
                render.fogColor());
    }

    @Nullable
    Rendering chosen() {
        return chosen;
    }

    /** Null goes back to the settings. */
    void choose(@Nullable Rendering rendering) {
        chosen = rendering;
    }

    /** However often a game changes its mind, players hear of it once a tick. */
    void tick(Collection<Player> players) {
        if (!told.equals(current())) {
            told = current();
            players.forEach(this::tell);
        }
    }

    /** Sends the player's rendering, unless they have it. */
    void tell(Player player) {
        dev.loam.protocol.v1.Rendering wire = toWire(player.reach);
        if (!wire.equals(player.rendering)) {
            player.rendering = wire;
            context.outbox().send(player.client, ServerMessage.newBuilder().setRendering(wire));
        }
    }

    dev.loam.protocol.v1.Rendering toWire(Reach reach) {
        int distance = atMost(told.distance(), reach.blocks());
        int end = atMost(told.fogEnd(), distance);
        // Fog that is cut short keeps its proportions, or it would become a wall.
        long start = told.fogEnd() > end ? (long) told.fogStart() * end / told.fogEnd() : told.fogStart();
        if (told.fogStart() == AUTO || (told.fogEnd() == AUTO && start >= end)) {
            start = end / 2;
        }
        return dev.loam.protocol.v1.Rendering.newBuilder()
                .setDistance(distance)
                .setFog(Fog.newBuilder()
                        .setEnabled(told.fog())
                        .setStart((int) start)
                        .setEnd(end)
                        .setColor(told.fogColor()))
                .build();
    }

    private static int atMost(int blocks, int limit) {
        return blocks == AUTO ? limit : Math.min(blocks, limit);
    }
}
