package dev.loam.server.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Scope;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Player;
import dev.loam.server.api.Refusal;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The players who change the world: what is asked of them, and where it is noted what they own. */
final class Builders {
    private static final Pattern PLACE = Pattern.compile("-?\\d{1,18}( -?\\d{1,18}){2}( [0-5])?");
    private static final long REACH = 16;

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

    /** Reads {@code X Y Z} or {@code X Y Z FACE}. Refuses a player who may not edit, and a block out of their reach. */
    static BlockPos reach(GameWorld world, Player player, String place) {
        requireScope(player);
        if (!PLACE.matcher(place).matches()) {
            throw new Refusal("a block is X Y Z, and on another face of a planet then that face");
        }
        long[] numbers = Stream.of(place.split(" ")).mapToLong(Long::parseLong).toArray();
        BlockPos here = player.position().block();
        int face = numbers.length > 3 ? (int) numbers[3] : here.face();
        BlockPos at = world.geometry().wrap(new BlockPos(face, numbers[0], numbers[1], numbers[2]));
        if (world.geometry().distanceSquared(at, here) > REACH * REACH || !world.isLoaded(at.chunk())) {
            throw new Refusal(at + " is out of reach");
        }
        return at;
    }

    /** A request's payload, with one space between words. */
    static String text(byte[] payload) {
        return new String(payload, UTF_8).strip().replaceAll("\\s+", " ");
    }

    static String requireWorld(GameWorld world, Player player, String name) {
        if (!player.may(Scope.TELEPORT)) {
            throw new Refusal("the token lacks the teleport scope");
        }
        if (!world.worldNames().contains(name)) {
            throw new Refusal("the worlds are " + String.join(", ", new TreeSet<>(world.worldNames())));
        }
        return name;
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
