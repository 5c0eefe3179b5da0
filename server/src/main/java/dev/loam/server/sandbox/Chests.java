package dev.loam.server.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Protocol;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Key;
import dev.loam.server.api.Player;
import dev.loam.server.api.Refusal;
import dev.loam.server.api.Setup;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Players move coins between their purses and chests. Both sides are in one commit, so no crash mints or loses any. */
final class Chests {
    private static final Key<Long> COINS = Key.ofLong("sandbox:coins").shared();
    private static final long FIRST_PURSE = 100;
    private static final Pattern DEPOSIT = Pattern.compile("(\\S+ \\S+ \\S+) (-?\\d{1,9})( \\S+|)");

    /** Whoever has used a chest tends to come back to it. */
    private static final int KEEP_TICKS = 30 * Protocol.TICKS_PER_SECOND;

    private final int chest;
    private final Map<ChunkPos, Long> keptUntilTick = new HashMap<>();

    private Chests(int chest) {
        this.chest = chest;
    }

    static void addTo(Setup setup) {
        Chests chests = new Chests(setup.blockId("chest"));
        setup.onRequest("sandbox:deposit", chests::deposit);
        setup.beforeUnload(chests::keep);
        setup.beforeEdit((world, player, at, block) -> {
            if (player != null && block != chests.chest && Counts.get(world.data(at), COINS) > 0) {
                throw new Refusal("the chest is not empty");
            }
        });
    }

    private void keep(GameWorld world, ChunkPos chunk) {
        if (keptUntilTick.isEmpty()) {
            return;
        }
        if (world.tick() < keptUntilTick.getOrDefault(chunk, 0L)) {
            throw new Refusal("a chest has just been used");
        }
        keptUntilTick.remove(chunk);
    }

    /** The payload is {@code X Y Z COINS}, and then the face unless it is the player's. Negative coins are taken out. */
    private void deposit(GameWorld world, Player player, byte[] payload) {
        Matcher deposit = DEPOSIT.matcher(Builders.text(payload));
        if (!deposit.matches()) {
            throw new Refusal("a deposit is X Y Z COINS, and on a planet then the face");
        }
        BlockPos at = Builders.reach(world, player, deposit.group(1) + deposit.group(3));
        if (world.block(at) != chest) {
            throw new Refusal("there is no chest at " + at);
        }
        long coins = Long.parseLong(deposit.group(2));
        long inPurse = player.data().get(COINS).orElse(FIRST_PURSE) - coins;
        long inChest = Counts.get(world.data(at), COINS) + coins;
        if (inPurse < 0 || inChest < 0) {
            throw new Refusal("there are not that many coins");
        }
        player.data().set(COINS, inPurse);
        Counts.add(world.data(at), COINS, coins);
        player.send("sandbox:receipt", ("chest " + inChest + ", purse " + inPurse).getBytes(UTF_8));
        keptUntilTick.put(at.chunk(), world.tick() + KEEP_TICKS);
    }
}
