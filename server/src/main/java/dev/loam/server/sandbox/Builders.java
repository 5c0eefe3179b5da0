package dev.loam.server.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Scope;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Player;
import dev.loam.server.api.Refusal;
import java.util.UUID;

/** The players who change the world: what is asked of them, and where it is noted what they own. */
final class Builders {
    private Builders() {}

    /** Where the player is. Refuses one who may not edit, or is in no loaded chunk. */
    static BlockPos placeOf(GameWorld world, Player player) {
        requireScope(player);
        BlockPos at = player.position().block();
        if (!world.isLoaded(at.chunk()) || world.block(at) == GameWorld.OUTSIDE) {
            throw new Refusal("there is no loaded chunk here");
        }
        return at;
    }

    /** Names a key of the world's, which can change while the player is away. Their own name may not be fit for one. */
    static String keyName(String things, String player) {
        return "sandbox:" + things + "/" + UUID.nameUUIDFromBytes(player.getBytes(UTF_8));
    }

    static void requireScope(Player player) {
        if (!player.may(Scope.EDIT)) {
            throw new Refusal("the token lacks the edit scope");
        }
    }
}
