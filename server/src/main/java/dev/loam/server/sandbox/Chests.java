package dev.loam.server.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Scope;
import dev.loam.server.api.Data;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Key;
import dev.loam.server.api.Player;
import dev.loam.server.api.Refusal;
import dev.loam.server.api.Setup;
import java.util.stream.Stream;

/** Players move coins between their purses and chests. Both sides are in one commit, so no crash mints or loses any. */
final class Chests {
    private static final Key<Long> COINS = Key.ofLong("sandbox:coins").shared();
    private static final long FIRST_PURSE = 100;
    private static final long REACH = 16;

    private Chests() {}

    static void addTo(Setup setup) {
        int chest = setup.blockId("chest");
        setup.onRequest("sandbox:deposit", (world, player, payload) -> deposit(world, player, payload, chest));
        setup.beforeEdit((world, player, at, block) -> {
            if (player != null && block != chest && coins(world.data(at), 0) > 0) {
                throw new Refusal("the chest is not empty");
            }
        });
    }

    /** The payload is the text {@code X Y Z COINS}. A negative number takes coins out. */
    private static void deposit(GameWorld world, Player player, byte[] payload, int chest) {
        String text = new String(payload, UTF_8).strip();
        if (!text.matches("(-?\\d{1,18} ){3}-?\\d{1,9}")) {
            throw new Refusal("a deposit is X Y Z COINS");
        }
        long[] numbers = Stream.of(text.split(" ")).mapToLong(Long::parseLong).toArray();
        BlockPos at = new BlockPos(numbers[0], numbers[1], numbers[2]);
        if (!player.may(Scope.EDIT)) {
            throw new Refusal("the token lacks the edit scope");
        }
        if (at.distanceSquared(player.position().block()) > REACH * REACH
                || !world.isLoaded(at.chunk())
                || world.block(at) != chest) {
            throw new Refusal("there is no chest within reach at " + at);
        }
        long inPurse = coins(player.data(), FIRST_PURSE) - numbers[3];
        long inChest = coins(world.data(at), 0) + numbers[3];
        if (inPurse < 0 || inChest < 0) {
            throw new Refusal("there are not that many coins");
        }
        player.data().set(COINS, inPurse);
        if (inChest == 0) {
            world.data(at).remove(COINS);
        } else {
            world.data(at).set(COINS, inChest);
        }
    }

    private static long coins(Data data, long atFirst) {
        return data.get(COINS).orElse(atFirst);
    }
}
