package dev.loam.server.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.protocol.Scope;
import dev.loam.server.api.Refusal;
import dev.loam.server.api.Setup;
import java.util.TreeSet;

/** A player who may teleport can go to the spawn of any world. */
final class Travel {
    private Travel() {}

    static void addTo(Setup setup) {
        setup.onRequest("sandbox:travel", (world, player, payload) -> {
            String destination = new String(payload, UTF_8).strip();
            if (!player.may(Scope.TELEPORT)) {
                throw new Refusal("the token lacks the teleport scope");
            }
            if (!world.worldNames().contains(destination)) {
                throw new Refusal("the worlds are " + String.join(", ", new TreeSet<>(world.worldNames())));
            }
            player.moveTo(destination, null);
        });
    }
}
