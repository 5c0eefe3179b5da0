package dev.loam.server.world.game;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.v1.EditResult;
import dev.loam.server.api.BlockType;
import dev.loam.server.api.Data;
import dev.loam.server.api.GameModule;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Generator;
import dev.loam.server.api.Key;
import dev.loam.server.api.Refusal;
import dev.loam.server.api.Setup;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.fixture.TestModule;
import dev.loam.server.storage.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ModulesTest {
    private static final BlockPos AT = new BlockPos(5, 5, 5);
    private static final Key<Long> COUNT = Key.ofLong("test:count");

    private final List<String> events = new ArrayList<>();

    record Settings(int maxDepth, Duration patience, boolean loud) {
        Settings {
            if (maxDepth < 0) {
                throw new IllegalArgumentException("max_depth cannot be negative");
            }
        }
    }

    @Test
    void aCallbackThatThrowsIsNamedAndLeavesNothingBehind() {
        Env env = TestModule.env(setup -> {
            setup.entity("ghost", (world, entity) -> {});
            setup.onRequest("boom", (world, player, payload) -> {
                world.setBlock(AT, setup.blockId("sand"));
                world.schedule(AT, 1);
                world.schedule(AT.plus(1000, 0, 0), 1);
                List.of(world.data(), player.data(), world.data(AT)).forEach(data -> data.set(COUNT, 1L));
                world.connect("test:pipe", AT);
                world.spawn("ghost", player.position());
                world.addAnchor(AT.plus(1000, 0, 0));
                world.addTicket(new ColumnPos(50, 0), "boom", 1, GameWorld.TicketMode.TICK);
                player.send("boom", new byte[1]);
                throw new StackOverflowError();
            });
        });
        MockClient ann = env.join("ann", AT);
        env.ticks(2);
        long resident = env.status().residentChunks();
        assertThat(env.await(ann.ask("boom", ""))).isEqualTo(EditResult.Status.REFUSED);
        env.ticks(20);

        assertThat(ann.takeMessages().toString()).contains("module test failed").doesNotContain("boom");
        assertThat(env.count("loam.game.events", "event", "callback_failed")).isEqualTo(1);
        assertThat(env.status().residentChunks()).isEqualTo(resident);
        assertThat(Stream.of(Table.CHUNK, Table.JOURNAL, Table.STATE, Table.TICKET))
                .allMatch(table -> env.store.keys(table).isEmpty());
        env.act(world -> {
            assertThat(world.block(AT)).isZero();
            assertThat(List.of(world.data(), world.players().get(0).data(), world.data(AT)))
                    .allMatch(data -> data.get(COUNT).isEmpty());
            assertThat(world.network("test:pipe", AT)).isEmpty();
            assertThat(world.entities(AT.chunk())).isEmpty();
        });
    }

    @Test
    void theWorldCannotBeUsedOutsideACallback() {
        GameWorld kept = TestModule.env(setup -> {}).ask(world -> world);
        assertThatThrownBy(() -> kept.setBlock(AT, 1)).hasMessageContaining("only inside a callback");
    }

    @Test
    void aModuleRefusesAnEditWholeAndSendsAMoveBack() {
        Env env = TestModule.env(setup -> {
            setup.beforeEdit((world, player, at, block) -> {
                player.data().set(COUNT, player.data().get(COUNT).orElse(0L) + 1);
                refuseBeyondTen(at);
            });
            setup.beforeMove((world, player, to) -> refuseBeyondTen(to.block()));
        });
        MockClient ann = env.join("ann", AT);
        assertThat(env.await(ann.edit(MockClient.set(AT, 1), MockClient.set(AT.plus(9, 0, 0), 1))))
                .isEqualTo(EditResult.Status.REFUSED);
        assertThat(env.block(AT)).isZero();
        assertThat(env.await(ann.edit(MockClient.set(AT, 1)))).isEqualTo(EditResult.Status.COMMITTED);
        assertThat(env.<Optional<Long>>ask(
                        world -> world.players().get(0).data().get(COUNT)))
                .contains(1L);

        ann.move(Position.standingIn(AT.plus(6, 0, 0)));
        env.tick();
        ann.teleport(AT.plus(600, 0, 0));
        env.tick();
        assertThat(ann.corrections()).isEqualTo(2);
        assertThat(ann.position().block()).isEqualTo(AT);
    }

    @Test
    void modulesHearOfEachLoadAndUnloadOnceAndCanWriteThen() {
        Env env = TestModule.env(setup -> {
            setup.onColumnLoad((world, column) ->
                    events.add("column in " + world.data(column).get(COUNT).orElse(0L)));
            setup.onChunkLoad((world, chunk) ->
                    events.add("chunk in " + world.data(chunk).get(COUNT).orElse(0L)));
            setup.onChunkUnload((world, chunk) -> note("chunk out", world.data(chunk)));
            setup.onColumnUnload((world, column) -> note("column out", world.data(column)));
        });
        for (int round = 0; round < 3; round++) {
            events.clear();
            env.hold(0, true);
            env.ticks(3);
            if (round == 1) {
                env.stop();
                env.start();
            } else {
                env.release(0);
                env.runUntilUnloaded();
            }
            assertThat(events)
                    .containsExactly(
                            "column in " + round,
                            "chunk in " + round,
                            "chunk in " + round,
                            "chunk out",
                            "chunk out",
                            "column out");
        }
    }

    @Test
    void theStartComesOnceBeforeAllElseAndCanWriteButNotDeclare() {
        Env env = TestModule.env(setup -> {
            BlockType late = setup.block("late");
            setup.onJoin((world, player) -> events.add("join"));
            setup.onStart(world -> {
                assertThatThrownBy(() -> late.wakesAfter(1)).hasMessageContaining("only during its setUp");
                note("start " + world.data().get(COUNT).orElse(0L), world.data());
            });
        });
        env.join("ann");
        env.stop();
        env.start();
        env.ticks(2);
        assertThat(events).containsExactly("start 0", "join", "start 1");
    }

    @Test
    void modulesHearOfJoinsAndLeavesAndCanWriteThen() {
        Env env = TestModule.env(setup -> {
            setup.onJoin(
                    (world, player) -> note("join " + player.data().get(COUNT).orElse(0L), player.data()));
            setup.onLeave((world, player) -> note("leave", player.data()));
        });
        env.join("ann").leave();
        env.ticks(2);
        env.crash();
        env.start();
        env.join("ann");
        assertThat(events).containsExactly("join 0", "leave", "join 2");
    }

    @Test
    void aVetoKeepsAChunkAndIsShownUntilItIsLifted() {
        AtomicBoolean busy = new AtomicBoolean(true);
        Env env = TestModule.env(setup -> setup.beforeUnload((world, chunk) -> {
            if (busy.get() && chunk.equals(AT.chunk())) {
                throw new Refusal("a duel is on");
            }
        }));
        env.hold(0, true);
        env.tick();
        env.release(0);
        env.ticks(50);
        assertThat(env.status().residentChunks()).isEqualTo(1);
        assertThat(env.await(env.admin().why(AT.chunk())).game())
                .containsExactly("a veto of module test: a duel is on");
        busy.set(false);
        env.runUntilUnloaded();
    }

    @Test
    void aWorldThatRunsWithoutAModuleKeepsAllThatIsTheModules() {
        Env env = TestModule.env(setup -> {
            setup.entity("ghost", (world, entity) -> {});
            setup.block("fuse").onUpdate((world, at) -> events.add("fired"));
        });
        env.hold(0, false);
        env.place("fuse", AT);
        env.act(world -> {
            world.data(AT).set(COUNT, 7L);
            world.spawn("ghost", Position.standingIn(AT));
            world.schedule(AT, 10);
        });
        env.stop();
        Supplier<GameModule> module = env.modules.remove(0);
        env.start();
        env.place("stone", AT.plus(1, 0, 0));
        env.ticks(40);
        env.stop();
        env.modules.add(module);
        env.start();
        env.ticks(5);
        assertThat(events).containsExactly("fired");
        assertThat(env.block(AT)).isEqualTo(env.id("fuse"));
        env.act(world -> {
            assertThat(world.data(AT).get(COUNT)).contains(7L);
            assertThat(world.entities(AT.chunk())).hasSize(1);
        });
    }

    @Test
    void blocksThatPlaceEachOtherWithoutEndAreCutOff() {
        Env env = TestModule.env(setup -> setup.block("phoenix").onRemoved((world, at) -> {
            world.setBlock(at, setup.blockId("phoenix"));
            world.setBlock(at, 0);
        }));
        env.hold(0, true);
        env.place("phoenix", AT);
        env.place("air", AT);
        assertThat(env.count("loam.game.events", "event", "callback_failed")).isEqualTo(1);
    }

    @Test
    void aModulesSettingsAreTypedAndChecked() {
        Consumer<Setup> module = setup ->
                events.add(setup.settings(new Settings(3, Duration.ZERO, true)).toString());
        TestModule.env(module, "game.test.patience=2s", "worlds.main.game.test.loud=off", "game.absent.key=1");
        assertThat(events).containsExactly(new Settings(3, Duration.ofSeconds(2), false).toString());
        Map.of(
                        "game.test.max_dept=1", "the nearest valid key is game.test.max_depth",
                        "game.test.max_depth=deep", "game.test.max_depth = deep (--set) must be a whole number",
                        "game.test.max_depth=-1", "game.test: max_depth cannot be negative")
                .forEach((setting, complaint) -> assertThatThrownBy(() -> TestModule.env(module, setting))
                        .hasMessageContaining(complaint));
    }

    @Test
    void twoModulesCannotClaimOneBlock() {
        assertThatThrownBy(() -> TestModule.env(setup -> setup.block("sand")))
                .hasStackTraceContaining("block sand belongs to module sandbox");
        assertThat(TestModule.env(setup -> setup.block("sand"), "modules.disabled=sandbox")
                        .id("chest"))
                .isNegative();
    }

    @Test
    void aModulesGeneratorMakesTheTerrainAndItsFaultsFailOnlyTheirChunks() {
        Generator faulty = new Generator() {
            @Override
            public int version() {
                return 1;
            }

            @Override
            public BlockPos spawn() {
                return AT;
            }

            @Override
            public int generate(ChunkPos chunk, char[] voxels) {
                return chunk.x() == 0 ? 2 : 60_000;
            }
        };
        Env env = TestModule.env(setup -> setup.generator("dirt", seed -> faulty), "world.generator=dirt");
        assertThatThrownBy(() -> env.block(AT.plus(32, 0, 0))).hasMessageContaining("did not load");
        assertThat(env.block(AT)).isEqualTo(2);
    }

    @Test
    void playersLeaveBeforeTheirChunksUnloadWhenTheServerStops() {
        List<String> heard = new ArrayList<>();
        Env env = TestModule.env(setup -> {
            setup.onLeave((world, player) -> heard.add("leave"));
            setup.onChunkUnload((world, chunk) -> heard.add("unload"));
        });
        env.join("ann");
        env.tick();
        env.stop();
        assertThat(heard).startsWith("leave", "unload");
    }

    @Test
    void aChunkThatIsTicketedAsItUnloadsIsHeardToLoadAgain() {
        ChunkPos watched = new ChunkPos(0, 0, 0);
        List<ChunkPos> loads = new ArrayList<>();
        Env env = TestModule.env(setup -> {
            setup.onChunkLoad((world, chunk) -> loads.add(chunk));
            setup.onChunkUnload((world, chunk) -> {
                if (chunk.equals(watched)) {
                    world.addTicket(chunk.column(), "again", 0, GameWorld.TicketMode.LOAD_ONLY);
                }
            });
        });
        env.hold(0, true);
        env.release(0);
        env.ticks(5);
        assertThat(loads).filteredOn(watched::equals).hasSize(2);
    }

    @Test
    void theRestOfAColumnThatIsTicketedAsItUnloadsIsNotHeardToGo() {
        ChunkPos lower = new ChunkPos(0, 0, 0);
        List<ChunkPos> unloads = new ArrayList<>();
        Env env = TestModule.env(
                setup -> setup.onChunkUnload((world, chunk) -> {
                    unloads.add(chunk);
                    world.addTicket(chunk.column(), "again", 0, GameWorld.TicketMode.LOAD_ONLY);
                }),
                "world.min_y=0",
                "world.max_y=63");
        env.hold(0, true);
        env.release(0);
        env.ticks(5);
        assertThat(unloads).containsExactly(lower);
    }

    @Test
    void aModuleMovesAPlayerOnceThatIsOnDiskUnlessItThenFails() {
        Position there = Position.standingIn(new BlockPos(500, 0, 0));
        Env env = TestModule.env(setup -> setup.onRequest("test:portal", (world, player, payload) -> {
            player.moveTo(setup.worldName(), there);
            if (payload.length == 0) {
                throw new Refusal("no fare");
            }
        }));
        MockClient ann = env.join("ann");
        env.await(ann.ask("test:portal", ""));
        env.writer.pause();
        var unused = ann.ask("test:portal", "fare");
        env.ticks(3);
        assertThat(ann.corrections()).isZero();
        env.writer.resume();
        env.tick();
        assertThat(ann.position()).isEqualTo(there);
    }

    @Test
    void sendingAPlayerToAWorldThatDoesNotExistThrowsAndLeavesThemWhereTheyAre() {
        Env env = TestModule.env(setup -> {});
        MockClient ann = env.join("ann");
        assertThatThrownBy(() -> env.act(world -> world.players().get(0).moveTo("nether", null)))
                .hasMessageContaining("no world named nether");
        env.tick();
        assertThat(env.status().players()).isEqualTo(1);
        assertThat(ann.isConnected()).isTrue();
    }

    private void note(String event, Data data) {
        events.add(event);
        data.set(COUNT, data.get(COUNT).orElse(0L) + 1);
    }

    private static void refuseBeyondTen(BlockPos at) {
        if (at.x() > 10) {
            throw new Refusal("keep out");
        }
    }
}
