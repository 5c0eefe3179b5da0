package dev.loam.server.sandbox;

import dev.loam.protocol.Protocol;
import dev.loam.server.api.Entity;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Key;
import dev.loam.server.api.Player;
import dev.loam.server.api.Refusal;
import dev.loam.server.api.Setup;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Who has which creatures. The world lists each player's, so they can be dismissed wherever they have wandered. */
final class Herds {
    private static final Key<Long> COUNT = Key.ofLong("sandbox:creatures").shared();
    private static final Key<String> OWNER = Key.ofString("sandbox:owner");

    private final int max;
    private final int perPlayer;
    private long nextSweepTick;

    private Herds(int max, int perPlayer) {
        this.max = max;
        this.perPlayer = perPlayer;
    }

    static void addTo(Setup setup, int max, int perPlayer) {
        Herds herds = new Herds(max, perPlayer);
        setup.onRequest("sandbox:spawn", (world, player, payload) -> herds.spawn(world, player));
        setup.onRequest(
                "sandbox:dismiss",
                (world, player, payload) ->
                        herd(world, player.name()).forEach(id -> dismiss(world, player.name(), id)));
    }

    /** Whether it was dismissed while its chunk was not loaded. */
    static boolean isStray(GameWorld world, Entity creature) {
        return creature.data()
                .get(OWNER)
                .filter(owner -> !herd(world, owner).contains(creature.id()))
                .isPresent();
    }

    private void spawn(GameWorld world, Player player) {
        world.markChanged(Builders.placeOf(world, player).chunk());
        if (herd(world, player.name()).size() >= perPlayer) {
            throw new Refusal("a player may have " + perPlayer + " creatures");
        }
        if (Counts.get(world.data(), COUNT) >= max) {
            makeRoom(world);
        }
        if (Counts.get(world.data(), COUNT) >= max) {
            throw new Refusal("the world has its " + max + " creatures");
        }
        Entity creature = world.spawn(Creatures.KIND, player.position());
        creature.data().set(OWNER, player.name());
        List<Long> herd = herd(world, player.name());
        herd.add(creature.id());
        store(world, player.name(), herd, 1);
    }

    /** Creatures that were left where nothing happens any more give way to new ones. */
    private void makeRoom(GameWorld world) {
        // The list may be long, and players may ask often.
        if (world.tick() >= nextSweepTick) {
            nextSweepTick = world.tick() + Protocol.TICKS_PER_SECOND;
            world.idleChunks().stream()
                    .flatMap(chunk -> world.entities(chunk).stream())
                    .forEach(entity -> entity.data().get(OWNER).ifPresent(owner -> dismiss(world, owner, entity.id())));
        }
    }

    private static void dismiss(GameWorld world, String owner, Long id) {
        world.entity(id).ifPresent(Entity::remove);
        List<Long> herd = herd(world, owner);
        if (herd.remove(id)) {
            store(world, owner, herd, -1);
        }
    }

    private static List<Long> herd(GameWorld world, String owner) {
        List<Long> ids = new ArrayList<>();
        world.data()
                .get(key(owner))
                .ifPresent(text -> Stream.of(text.split(" ")).map(Long::valueOf).forEach(ids::add));
        return ids;
    }

    private static void store(GameWorld world, String owner, List<Long> herd, int change) {
        Counts.add(world.data(), COUNT, change);
        if (herd.isEmpty()) {
            world.data().remove(key(owner));
        } else {
            world.data()
                    .set(
                            key(owner),
                            String.join(" ", herd.stream().map(String::valueOf).toList()));
        }
    }

    private static Key<String> key(String owner) {
        return Key.ofString(Builders.keyName("creatures", owner));
    }
}
