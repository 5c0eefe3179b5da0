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
import java.util.stream.Stream;

/** Players move coins between their purses and chests. Both sides are in one commit, so no crash mints or loses any. */
final class Chests {
    private static final Key<Long> COINS = Key.ofLong("sandbox:coins").shared();
    private static final long FIRST_PURSE = 100;
    private static final long REACH = 16;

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
        if (world.tick() < keptUntilTick.getOrDefault(chunk, 0L)) {
            throw new Refusal("a chest has just been used");
        }
        keptUntilTick.remove(chunk);
    }

    /** The payload is the text {@code X Y Z COINS}, and then the face unless it is the player's. A negative number takes coins out. */
    private void deposit(GameWorld world, Player player, byte[] payload) {
        String text = new String(payload, UTF_8).strip();
        if (!text.matches("(-?\\d{1,18} ){3}-?\\d{1,9}( [0-5])?")) {
            throw new Refusal("a deposit is X Y Z COINS, and on a planet then the face");
        }
        long[] numbers = Stream.of(text.split(" ")).mapToLong(Long::parseLong).toArray();
        BlockPos here = player.position().block();
        int face = numbers.length > 4 ? (int) numbers[4] : here.face();
        BlockPos at = world.geometry().wrap(new BlockPos(face, numbers[0], numbers[1], numbers[2]));
        Builders.requireScope(player);
        if (world.geometry().distanceSquared(at, here) > REACH * REACH
                || !world.isLoaded(at.chunk())
                || world.block(at) != chest) {
            throw new Refusal("there is no chest within reach at " + at);
        }
        long inPurse = player.data().get(COINS).orElse(FIRST_PURSE) - numbers[3];
        if (inPurse < 0 || Counts.get(world.data(at), COINS) + numbers[3] < 0) {
            throw new Refusal("there are not that many coins");
        }
        player.data().set(COINS, inPurse);
        Counts.add(world.data(at), COINS, numbers[3]);
        keptUntilTick.put(at.chunk(), world.tick() + KEEP_TICKS);
    }
}
