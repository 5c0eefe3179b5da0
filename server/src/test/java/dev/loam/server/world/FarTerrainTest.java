package dev.loam.server.world;

import static dev.loam.server.fixture.MockClient.set;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.Position;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.Ring;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.api.Rendering;
import dev.loam.server.fixture.ClientChunks;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.storage.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FarTerrainTest {
    private static final BlockPos HOME = new BlockPos(0, 0, 0);
    private static final BlockPos SITE = new BlockPos(1000, 40, 5);

    /** Rings of three tiles, so that a few steps turn them over. */
    private static final String[] SMALL = {
        "world.min_y=-64", "world.max_y=95", "loading.distance=96", "loading.cache_time=0",
        "far.level_1.distance=192", "far.level_2.distance=384", "far.level_3.distance=768", "far.level_4.distance=1536"
    };

    private final Env env = new Env(SMALL);

    @Test
    void finerLevelsComeFirstAndATileThatTheyCoverDoesNotComeAtAll() {
        MockClient ann = watch(env, "ann");

        assertThat(ann.chunks.arrivals()).map(ChunkPos::level).isSorted().contains(0, 1, 2, 3, 4);
        assertThat(ann.chunks.arrivals()).doesNotHaveDuplicates().noneMatch(tile -> isCovered(ann, tile));
        assertThat(gaps(ann)).isEmpty();
    }

    /** The link is slow, so the player is often elsewhere before a replacement has come. */
    @Test
    void nothingIsUnloadedBeforeWhatReplacesItWhereverThePlayerGoes() {
        MockClient ann = env.connect(arrival("ann"));
        ann.keepChunks(new HashMap<>());
        ann.stream().setHorizon(1 << 20);
        env.runUntil(() -> ann.welcome() != null && gaps(ann).isEmpty());
        List<ChunkPos> unloaded = new ArrayList<>();
        ann.listen(message -> {
            if (message.hasUnload()) {
                PagePos page = PagePos.from(message.getUnload().getPage());
                PagePos.forEachSlot(message.getUnload().getSlots(), slot -> unloaded.add(page.chunk(slot)));
                // These are within the horizon from everywhere that the player goes.
                assertThat(gaps(ann, HOME.chunk().atLevel(4), 1)).isEmpty();
            }
        });
        ann.link.shape(1e6, Duration.ofMillis(120));

        Random random = new Random(3);
        for (int step = 0; step < 60; step++) {
            int reach = step % 3 == 0 ? 500 : 60;
            ann.teleport(new BlockPos(
                    random.nextInt(2 * reach) - reach, random.nextInt(200) - 100, random.nextInt(2 * reach) - reach));
            env.ticks(random.nextInt(6));
        }
        ann.teleport(HOME.plus(100, 0, 0));
        env.run(Duration.ofSeconds(20));

        assertThat(unloaded).map(ChunkPos::level).contains(0, 1, 2, 3);
        assertThat(gaps(ann)).isEmpty();
        assertThat(ann.chunks.positions())
                .noneMatch(tile -> isCovered(ann, tile))
                .allMatch(held -> {
                    int radius = held.level() == 0
                            ? 5
                            : ann.radii().getRings(held.level() - 1).getUnloadRadius();
                    return held.distanceSquared(ann.position().block().chunk().atLevel(held.level()))
                            <= (long) radius * radius;
                });
    }

    @Test
    void steppingToAndFroOverEveryLevelsBorderSendsNothingTwice() {
        MockClient ann = watch(env, "ann");
        for (int step = 0; step < 6; step++) {
            if (step == 2) {
                ann.takeMessages();
            }
            ann.teleport(HOME.plus(step % 2 - 1, 0, 0));
            env.ticks(4);
        }

        assertThat(ann.takeMessages())
                .anyMatch(ServerMessage::hasHorizonComplete)
                .noneMatch(message ->
                        message.hasUnload() || !ClientChunks.touchedBy(message).isEmpty());
    }

    @Test
    void eachOfAStreamOfEditsShowsWithinFiveSeconds() {
        MockClient ann = watch(env, "ann");
        MockClient bob = env.join("bob", SITE);
        for (String block : List.of("stone", "dirt", "air", "grass")) {
            long start = env.nowNanos();
            env.await(bob.edit(set(SITE, env.id(block))));
            env.runUntil(() -> seen(ann, SITE) == env.id(block));
            assertThat(Duration.ofNanos(env.nowNanos() - start)).isLessThan(Duration.ofSeconds(5));
        }
    }

    @Test
    void wheneverACrashComesTheTilesShowWhatTheChunksHold() {
        for (int ticks = 0; ticks < 6; ticks++) {
            watch(env, "ann");
            int block = env.id(ticks % 2 == 0 ? "stone" : "dirt");
            env.await(env.join("bob", SITE).edit(set(SITE, block)));
            env.ticks(ticks);
            env.crash();
            env.start();

            assertThat(seen(watch(env, "cy"), SITE)).isEqualTo(block);
            assertThat(env.store.keys(Table.TILE))
                    .as("four patches and no mark")
                    .hasSize(4);
        }
    }

    @Test
    void anEditMadeWhileNobodyHadAHorizonShowsSoonAfterSomebodyComes() {
        MockClient bob = env.join("bob", SITE);
        env.await(bob.edit(set(SITE, env.id("stone"))));
        bob.leave();
        env.run(Duration.ofSeconds(3));
        assertThat(env.count("loam.tile.patches")).isZero();

        MockClient ann = watch(env, "ann");
        env.run(Duration.ofSeconds(1));

        assertThat(seen(ann, SITE)).isEqualTo(env.id("stone"));
    }

    @Test
    void anEditShowsOnceAStoreThatCouldNotBeReadCanBe() {
        MockClient ann = watch(env, "ann");
        MockClient bob = env.join("bob", SITE);
        env.store.failReads(() -> true);
        env.await(bob.edit(set(SITE, env.id("stone"))));
        env.run(Duration.ofSeconds(5));
        assertThat(seen(ann, SITE)).isEqualTo(env.id("air"));
        assertThat(env.store.keys(Table.TILE)).as("the mark").hasSize(1);

        env.store.heal();
        env.run(Duration.ofSeconds(3));

        assertThat(seen(ann, SITE)).isEqualTo(env.id("stone"));
        assertThat(env.store.keys(Table.TILE)).hasSize(4);
    }

    @Test
    void fogThatWouldStartBeyondAClientsSightStartsHalfWay() {
        MockClient ann = new Env("loading.distance=64", "fog.start=300").join("ann");

        assertThat(ann.welcome().getRendering().getFog().getStart()).isEqualTo(32);
    }

    @Test
    void aDamagedPatchIsMadeAnewFromItsChunks() {
        env.await(env.join("bob", SITE).edit(set(SITE, env.id("stone"))));
        env.stop();
        env.start();
        env.store.keys(Table.TILE).forEach(key -> env.store.corrupt(Table.TILE, key));

        assertThat(seen(watch(env, "ann"), SITE)).isEqualTo(env.id("stone"));
    }

    @Test
    void farTerrainGivesWayBeforeViewsDoAndComesBack() {
        Env small = new Env(4 << 20, SMALL);
        MockClient ann = watch(small, "ann");
        small.tick();
        long alone = small.status().neededBytes();
        List<MockClient> others = new ArrayList<>();
        for (int i = 1; i <= 40 && ann.radii().getRingsCount() == 4; i++) {
            others.add(watch(small, "p" + i));
            others.get(i - 1).teleport(new BlockPos(100_000L * i, 0, 0));
            small.ticks(4);
        }
        assertThat(ann.radii().getRingsCount()).isLessThan(4);
        assertThat(ann.radii().getLoadRadius()).isEqualTo(3);

        others.forEach(MockClient::leave);
        small.run(Duration.ofSeconds(15));
        assertThat(ann.radii().getRingsCount()).isEqualTo(4);
        assertThat(gaps(ann)).isEmpty();
        assertThat(small.status().neededBytes()).isEqualTo(alone);
    }

    @Test
    void playersHearOfTheLastFogThatAGameKeptAndOfTheSettingsAgain() {
        MockClient ann = env.join("ann");
        ann.takeMessages();
        Rendering usual = env.ask(world -> world.rendering());

        env.act(world -> {
            world.setRendering(usual.withDistance(10));
            world.setRendering(usual.withDistance(50));
        });
        env.ticks(2);
        assertThatThrownBy(() -> env.act(world -> {
                    world.setRendering(usual.withDistance(70));
                    world.setRendering(usual.withFog(9, 8, 0));
                }))
                .isInstanceOf(Throwable.class);
        env.ticks(2);
        env.act(world -> world.setRendering(null));
        env.ticks(2);

        assertThat(ann.takeMessages())
                .filteredOn(ServerMessage::hasRendering)
                .map(message -> message.getRendering().getDistance())
                .containsExactly(50, 96);
    }

    private static Arrival arrival(String name) {
        return new Arrival(name, EnumSet.allOf(Scope.class), 0, Position.standingIn(HOME));
    }

    private static MockClient watch(Env env, String name) {
        MockClient client = env.connect(arrival(name));
        client.stream().setHorizon(1 << 20);
        env.runUntil(() -> client.takeMessages().stream().anyMatch(ServerMessage::hasHorizonComplete));
        return client;
    }

    private static int seen(MockClient client, BlockPos at) {
        ChunkPos tile = IntStream.rangeClosed(1, 4)
                .mapToObj(at.chunk()::atLevel)
                .filter(client.chunks::has)
                .findFirst()
                .orElseThrow();
        int level = tile.level();
        return client.chunks.voxels(tile)[new BlockPos(at.x() >> level, at.y() >> level, at.z() >> level).voxelIndex()];
    }

    private static List<ChunkPos> gaps(MockClient client) {
        List<ChunkPos> gaps = new ArrayList<>();
        int level = 0;
        for (Ring ring : client.radii().getRingsList()) {
            gaps.addAll(gaps(client, client.position().block().chunk().atLevel(++level), ring.getLoadRadius()));
        }
        return gaps;
    }

    private static List<ChunkPos> gaps(MockClient client, ChunkPos center, int radius) {
        int side = 2 * radius + 1;
        return IntStream.range(0, side * side * side)
                .mapToObj(i -> center.plus(i % side - radius, i / side % side - radius, i / side / side - radius))
                .filter(tile -> tile.distanceSquared(center) <= (long) radius * radius && !isFilled(client, tile))
                .toList();
    }

    private static boolean isFilled(MockClient client, ChunkPos at) {
        boolean exists = at.origin().y() <= 95 && at.plus(0, 1, 0).origin().y() > -64;
        return !exists || client.chunks.has(at) || isCovered(client, at);
    }

    private static boolean isCovered(MockClient client, ChunkPos tile) {
        return tile.level() > 0 && IntStream.range(0, 8).allMatch(octant -> isFilled(client, tile.child(octant)));
    }
}
