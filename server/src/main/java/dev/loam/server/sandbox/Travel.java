package dev.loam.server.sandbox;

import dev.loam.server.api.Setup;

/** A player who may teleport can go to the spawn of any world. */
final class Travel {
    private Travel() {}

    static void addTo(Setup setup) {
        setup.onRequest("sandbox:travel", (world, player, payload) -> {
            player.moveTo(Builders.requireWorld(world, player, Builders.text(payload)), null);
        });
    }
}
