package dev.loam.server.sandbox;

import dev.loam.protocol.Scope;
import dev.loam.server.api.Refusal;
import dev.loam.server.api.Setup;

/** A player who may teleport can go to the spawn of any world. */
final class Travel {
    private Travel() {}

    static void addTo(Setup setup) {
        setup.onRequest("sandbox:travel", (world, player, payload) -> {
            if (!player.may(Scope.TELEPORT)) {
                throw new Refusal("the token lacks the teleport scope");
            }
            player.moveTo(Builders.requireWorld(world, Builders.text(payload)), null);
        });
    }
}
