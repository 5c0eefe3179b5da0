package dev.loam.server.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.EditResult;
import dev.loam.server.api.BorderPolicy;
import dev.loam.server.api.Data;
import dev.loam.server.api.Entity;
import dev.loam.server.api.GameModule;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Key;
import dev.loam.server.api.Player;
import dev.loam.server.api.Setup;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.fixture.TestModule;
import dev.loam.server.storage.StateEntries;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.storage.format.StoredChunk;
import dev.loam.server.storage.format.StoredEntry;
import dev.loam.server.world.Ticket;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A game under faults. Shuttles are blocks that hop to and fro across borders by scheduled updates, and walkers are
 * entities that do the same. Each hop burns one of the thing's own fuel and adds one to the world's count of fuel burnt.
 * So a torn commit, a lost or doubled thing, and an update that fires twice or never, all show in the sums.
 */
final class Machines implements Part {
    private static final Key<Long> FUEL = Key.ofLong("test:fuel").shared();
    private static final Key<Long> MADE = Key.ofLong("test:made");
    private static final Key<Long> BURNT = Key.ofLong("test:burnt");
    private static final long FULL_TANK = 12;
    private static final int HOP = 11;
    private static final int RANGE_COLUMNS = 3;
    private static final List<BorderPolicy> POLICIES =
            List.of(BorderPolicy.DEFER, BorderPolicy.LOAD, BorderPolicy.HALT);

    private final Simulation sim;
    private long acknowledged;

    Machines(Simulation sim) {
        this.sim = sim;
        sim.offerToPlayers("make a machine", 12, client -> {
            String what = sim.random.nextInt(-20, 20) + " " + sim.random.nextInt(POLICIES.size() + 2);
            sim.whenAnswered(client.ask("make", what), (status, none) -> {
                acknowledged += status == EditResult.Status.COMMITTED ? 1 : 0;
                sim.count("requests " + status);
            });
        });
    }

    static GameModule module() {
        return new TestModule(setup -> {
            for (BorderPolicy policy : POLICIES) {
                setup.block(policy.name()).atBorder(policy).onUpdate(Machines::hop);
            }
            setup.entity("walker", Machines::walk);
            setup.onRequest("make", (world, player, payload) -> make(setup, world, player, new String(payload, UTF_8)));
        });
    }

    /** Recovery has put everything into snapshots, so the store can be audited without the server's help. */
    @Override
    public void started() {
        List<StateEntry> fuel = new ArrayList<>();
        int poses = 0;
        for (byte[] key : sim.env.store.keys(Table.CHUNK)) {
            StoredChunk chunk = History.open(key, sim.env.store.get(Table.CHUNK, key), StoredChunk.parser());
            char[] voxels = VoxelCodec.decode(chunk.getVoxels());
            long things = IntStream.range(0, voxels.length)
                    .filter(i -> voxels[i] != 0)
                    .count();
            for (StateEntry entry : chunk.getState().getEntriesList()) {
                if (entry.getKind() == StateEntry.Kind.DATA) {
                    assertThat((int) voxels[(int) entry.getNumber()])
                            .as("the block that has fuel")
                            .isNotZero();
                    fuel.add(entry);
                    things--;
                }
                fuel.addAll(entry.getDataList());
                poses += entry.getKind() == StateEntry.Kind.POSES
                        ? entry.getWordsCount() / StateEntries.WORDS_PER_POSE
                        : 0;
                poses -= entry.getKind() == StateEntry.Kind.ENTITY ? 1 : 0;
            }
            assertThat(things).as("shuttles without a tank").isZero();
        }
        long left = fuel.stream()
                .mapToLong(entry -> FUEL.decode(entry.getValue().toByteArray()))
                .sum();
        assertThat(poses).as("places without a walker").isZero();
        assertThat((long) fuel.size())
                .as("things on disk")
                .isEqualTo(stored(MADE))
                .isGreaterThanOrEqualTo(acknowledged);
        assertThat(left + stored(BURNT)).as("fuel left and burnt").isEqualTo(stored(MADE) * FULL_TANK);
        sim.count(left > 0 ? "recoveries with machines running" : "recoveries with machines at rest");
    }

    @Override
    public void atRest() {
        Ticket everywhere = new Ticket(new ColumnPos(0, 0), "audit", "", RANGE_COLUMNS, false, null);
        sim.env.await(sim.env.admin().addTicket(everywhere));
        sim.env.runUntil(() -> stored(BURNT) == stored(MADE) * FULL_TANK);
        sim.env.run(Simulation.REST);
        assertThat(stored(BURNT)).as("fuel burnt in the end").isEqualTo(stored(MADE) * FULL_TANK);
        sim.playing().values().forEach(this::checkShuttlesSeen);
        sim.env.await(sim.env.admin().removeTicket(everywhere.column(), everywhere.owner()));
        sim.env.run(Simulation.REST);
    }

    private void checkShuttlesSeen(MockClient client) {
        for (ChunkPos chunk : client.chunks.positions()) {
            char[] voxels = client.chunks.revision(chunk) == 0 ? new char[0] : client.chunks.voxels(chunk);
            IntStream.range(0, voxels.length).filter(i -> voxels[i] != 0).forEach(i -> {
                assertThat(client.chunks.data(chunk.block(i), FUEL))
                        .as("the fuel that a client sees")
                        .contains(0L);
                sim.count("shuttles seen");
            });
        }
    }

    private long stored(Key<Long> key) {
        byte[] name = History.KEYS.state(StoredEntry.newBuilder()
                .setEntry(StateEntry.newBuilder().setName(key.name()))
                .build());
        byte[] value = sim.env.store.get(Table.STATE, name);
        return value == null
                ? 0
                : key.decode(History.open(name, value, StoredEntry.parser())
                        .getEntry()
                        .getValue()
                        .toByteArray());
    }

    /** Each thing has a lane of its own, in the air. The last kind is a walker whose making fails at the end. */
    private static void make(Setup setup, GameWorld world, Player player, String what) {
        int[] numbers = Stream.of(what.split(" ")).mapToInt(Integer::parseInt).toArray();
        long lane = add(world.data(), MADE, 1);
        BlockPos at = new BlockPos(numbers[0], lane % ChunkPos.SIZE, lane / ChunkPos.SIZE);
        if (numbers[1] < POLICIES.size()) {
            world.setBlock(at, setup.blockId(POLICIES.get(numbers[1]).name()));
            world.data(at).set(FUEL, FULL_TANK);
            world.schedule(at, 1);
        } else {
            world.spawn("walker", Position.standingIn(at)).data().set(FUEL, FULL_TANK);
        }
        if (numbers[1] > POLICIES.size()) {
            throw new IllegalStateException(player.name() + " is out of luck");
        }
    }

    /** An update that fires with no fuel burns some all the same, so that it cannot go unnoticed. */
    private static void hop(GameWorld world, BlockPos at) {
        long fuel = add(world.data(at), FUEL, -1);
        BlockPos next = at.plus(stride(fuel), 0, 0);
        int shuttle = world.block(at);
        add(world.data(), BURNT, 1);
        world.setBlock(at, 0);
        world.setBlock(next, shuttle);
        world.data(next).set(FUEL, fuel);
        if (fuel > 0) {
            world.schedule(next, 1 + (int) (fuel % 5));
        }
    }

    private static void walk(GameWorld world, Entity walker) {
        long fuel = walker.data().get(FUEL).orElseThrow();
        if (fuel > 0 && world.tick() % 3 == 0 && walker.moveTo(walker.position().plus(stride(fuel - 1), 0, 0))) {
            add(walker.data(), FUEL, -1);
            add(world.data(), BURNT, 1);
        }
    }

    private static int stride(long fuel) {
        return fuel / 4 % 2 == 0 ? HOP : -HOP;
    }

    private static long add(Data data, Key<Long> key, long amount) {
        long sum = data.get(key).orElse(0L) + amount;
        data.set(key, sum);
        return sum;
    }
}
