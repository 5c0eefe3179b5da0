package dev.loam.server.sandbox;

import dev.loam.protocol.BlockPos;
import dev.loam.server.api.Anchor;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Player;
import dev.loam.server.api.Refusal;
import dev.loam.server.api.Setup;
import java.util.HashMap;
import java.util.Map;

/** A player pitches a camp to have all round it go on while they roam. It lasts until they strike it or leave. */
final class Camps {
    private final Map<String, Anchor> byPlayer = new HashMap<>();
    private final int max;

    private Camps(int max) {
        this.max = max;
    }

    static void addTo(Setup setup, int max) {
        Camps camps = new Camps(max);
        setup.onRequest("sandbox:camp", (world, player, payload) -> camps.pitch(world, player));
        setup.onRequest("sandbox:decamp", (world, player, payload) -> camps.strike(player));
        setup.onLeave((world, player) -> camps.strike(player));
    }

    private void pitch(GameWorld world, Player player) {
        BlockPos at = Builders.placeOf(world, player);
        Anchor camp = byPlayer.get(player.name());
        if (camp != null) {
            camp.moveTo(at);
        } else if (byPlayer.size() < max) {
            byPlayer.put(player.name(), world.addAnchor(at));
        } else {
            throw new Refusal("the world has its " + max + " camps");
        }
    }

    private void strike(Player player) {
        Anchor camp = byPlayer.remove(player.name());
        if (camp != null) {
            camp.remove();
        }
    }
}
