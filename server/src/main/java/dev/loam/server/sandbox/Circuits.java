package dev.loam.server.sandbox;

import dev.loam.protocol.BlockPos;
import dev.loam.server.api.BlockType;
import dev.loam.server.api.BorderPolicy;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Network;
import dev.loam.server.api.Player;
import dev.loam.server.api.Priority;
import dev.loam.server.api.Refusal;
import dev.loam.server.api.Setup;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Clocks, wires and lamps that touch are one network. Its wires and lamps are on while any of its clocks is. */
final class Circuits {
    private static final String KIND = "sandbox:circuit";

    // A player places thousands of blocks a second, and a circuit, unlike sand or water, never comes to rest.
    private static final int MAX_PARTS_PER_CHUNK = 1024;
    private static final int MAX_PARTS_PER_NETWORK = 8192;

    private final int clockTicks;
    private final Part clock;
    private final Part wire;
    private final Part lamp;
    private final List<Part> followers;

    /** A change wakes every wire of a network, and the first to run does the work of all. */
    private final Set<Network> refreshed = new HashSet<>();

    private long refreshedInTick;

    private record Part(BlockType type, int off, int on) {
        boolean is(int block) {
            return block == off || block == on;
        }

        static Part declare(Setup setup, String name) {
            return new Part(setup.block(name, name + "_on"), setup.blockId(name), setup.blockId(name + "_on"));
        }
    }

    private Circuits(Setup setup, int clockTicks) {
        this.clockTicks = clockTicks;
        clock = Part.declare(setup, "clock");
        wire = Part.declare(setup, "wire");
        lamp = Part.declare(setup, "lamp");
        followers = List.of(wire, lamp);
    }

    static void addTo(Setup setup, int clockTicks) {
        Circuits circuits = new Circuits(setup, clockTicks);
        // A clock wakes its neighbours again at its next flip, so nothing need wait on disk for them.
        circuits.clock
                .type
                .atBorder(BorderPolicy.DROP)
                .onPlaced(circuits::start)
                .onUpdate(circuits::flip);
        setup.beforeEdit((world, player, at, block) -> {
            if (player != null && circuits.isPart(block)) {
                circuits.requireRoom(world, at);
            }
        });
        setup.onRequest("sandbox:switch", circuits::toggle);
        for (Part part : circuits.followers) {
            part.type.wakesAfter(1).onUpdate(circuits::refresh).onPlaced((world, at) -> {
                if (part.is(world.block(at))) {
                    connect(world, at);
                }
            });
        }
    }

    private boolean isPart(int block) {
        return clock.is(block) || wire.is(block) || lamp.is(block);
    }

    private void requireRoom(GameWorld world, BlockPos at) {
        if (world.connections(KIND, at.chunk()) >= MAX_PARTS_PER_CHUNK && !isPart(world.block(at))) {
            throw new Refusal("a chunk takes " + MAX_PARTS_PER_CHUNK + " clocks, wires and lamps");
        }
    }

    /** Returns whether the chunk had room. */
    private static boolean connect(GameWorld world, BlockPos at) {
        boolean hasRoom = world.connections(KIND, at.chunk()) < MAX_PARTS_PER_CHUNK;
        if (hasRoom) {
            world.connect(KIND, at);
        }
        return hasRoom;
    }

    private void start(GameWorld world, BlockPos at) {
        if (clock.is(world.block(at)) && connect(world, at)) {
            wind(world, at);
        }
    }

    /** Stops the clock that the payload names, which takes it out of its circuit, or starts it again. */
    private void toggle(GameWorld world, Player player, byte[] payload) {
        BlockPos at = Builders.reach(world, player, Builders.text(payload));
        if (!clock.is(world.block(at))) {
            throw new Refusal("there is no clock at " + at);
        }
        // Asking for its network would search all of it, as often as a player cares to ask.
        int before = world.connections(KIND, at.chunk());
        world.disconnect(KIND, at);
        if (world.connections(KIND, at.chunk()) == before) {
            start(world, at);
        } else {
            world.cancel(at);
            // Only a change wakes the wires beside it, and they may have had their power through it while it was off.
            world.setBlock(at, clock.on);
            world.setBlock(at, clock.off);
        }
    }

    private void wind(GameWorld world, BlockPos at) {
        // Before the wires, so that they see every clock of this tick.
        world.schedule(at, clockTicks, Priority.HIGH);
    }

    private void flip(GameWorld world, BlockPos at) {
        world.setBlock(at, world.block(at) == clock.on ? clock.off : clock.on);
        wind(world, at);
    }

    private void refresh(GameWorld world, BlockPos at) {
        if (refreshedInTick != world.tick()) {
            refreshedInTick = world.tick();
            refreshed.clear();
        }
        // An imported wire was never placed, and another may have found its chunk full.
        connect(world, at);
        Network network = world.network(KIND, at).orElse(null);
        if (network == null || network.size() > MAX_PARTS_PER_NETWORK || !refreshed.add(network)) {
            return;
        }
        List<BlockPos> blocks = network.blocks();
        boolean powered = blocks.stream().anyMatch(block -> world.block(block) == clock.on);
        for (BlockPos block : blocks) {
            for (Part part : followers) {
                if (part.is(world.block(block))) {
                    world.setBlock(block, powered ? part.on : part.off);
                }
            }
        }
    }
}
