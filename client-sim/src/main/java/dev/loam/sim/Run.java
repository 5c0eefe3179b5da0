package dev.loam.sim;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.loam.client.ChunkCache;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Transport;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.ClientMessage;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.protocol.v1.Welcome;
import dev.loam.sim.Cast.Role;
import dev.loam.sim.ledger.Entry;
import dev.loam.sim.ledger.Ledger;
import dev.loam.sim.report.Console;
import dev.loam.sim.report.Report;
import dev.loam.sim.report.Tally;
import dev.loam.sim.report.Tally.Count;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** One run: logs the bots in, samples each second, calls time, and waits for them to settle. Owned by the main thread. */
final class Run {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final int NOTABLE_MISSED_PERCENT = 5;
    private static final Set<Bot.State> ONLINE = Set.of(Bot.State.PLAYING, Bot.State.SETTLED);
    private static final Set<Bot.State> OVER = Set.of(Bot.State.SETTLED, Bot.State.GONE);

    private final Options options;
    private final Tally tally;
    private final Report report;
    private final Console console;
    private final List<Bot> bots = new ArrayList<>();
    private final List<BotLoop> loops = new ArrayList<>();
    private volatile boolean interrupted;

    Run(Options options, Tally tally, Report report, Console console) {
        this.options = options;
        this.tally = tally;
        this.report = report;
        this.console = console;
    }

    /** Any thread may call. */
    void interrupt() {
        interrupted = true;
    }

    void play(Ledger ledger, Map<BlockPos, List<Entry>> toVerify) throws IOException {
        EventLoopGroup group = Transport.newLoops("loam-sim", options.threads);
        try (ChunkCache cache =
                options.cache == null ? null : ChunkCache.open(options.cache, options.cacheMegabytes << 20)) {
            Target target = new Target(options, cache);
            Scenario first = options.mix().keySet().iterator().next();
            Welcome welcome = target.scout(options.prefix + "-" + first + "-scout", group);
            List<Role> roles = new Cast(options, welcome, console::note).roles(ledger, toVerify);
            List<String> tokens = target.tokens(roles.stream().map(Role::name).toList());
            warmUp();
            Stage stage = new Stage(tally);
            Stream.generate(group::next).limit(options.threads).forEach(loop -> loops.add(new BotLoop(loop, stage)));
            try {
                watch(stage, target, roles, tokens, ledger);
            } finally {
                int online = online();
                loops.forEach(loop -> loop.dismiss(stage.timeIsUp() && !interrupted));
                sample(stage, online);
            }
            if (cache != null) {
                cache.failure().ifPresent(failure -> console.note("the cache could not use its disk: " + failure));
            }
        } finally {
            group.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
        }
        long unverified = toVerify.values().stream().mapToLong(List::size).sum() - tally.get(Count.EDITS_VERIFIED);
        if (unverified > 0) {
            tally.problem(unverified + " edits of the ledger were not verified");
        }
        long missed = tally.get(Count.SIM_TICKS_MISSED);
        long missedPercent = 100 * missed / Math.max(1, missed + tally.get(Count.SIM_TICKS));
        if (missedPercent >= NOTABLE_MISSED_PERCENT && tally.get(Count.MOVES_SENT) > 0) {
            console.note("the bots were short of CPU and missed " + missedPercent
                    + "% of their ticks, so the server had less to do");
        }
        if (tally.get(Count.EDITS_REFUSED) > 0 && tally.get(Count.EDITS_ACKED) == 0) {
            console.note("the server refused every edit");
        }
    }

    /** Loads zstd and the messages' classes now, or the first view's time would include that. */
    private static void warmUp() {
        char[] voxels = new char[ChunkPos.VOLUME];
        voxels[0] = 1;
        VoxelCodec.decode(VoxelCodec.encode(voxels), voxels);
        for (Message.Builder message : List.of(ServerMessage.newBuilder(), ClientMessage.newBuilder())) {
            for (FieldDescriptor kind : message.getDescriptorForType().getFields()) {
                if (kind.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
                    message.setField(kind, message.newBuilderForField(kind).build());
                }
            }
        }
    }

    private void watch(Stage stage, Target target, List<Role> roles, List<String> tokens, Ledger ledger)
            throws IOException {
        double runMillis = options.runSeconds() * 1000;
        double graceMillis = options.graceSeconds * 1000;
        double endMillis = graceMillis + runMillis;
        int sampledSeconds = 0;
        for (int now = 0; now < endMillis + graceMillis; now = stage.millis()) {
            while (bots.size() < roles.size() && roles.get(bots.size()).loginMillis() <= now) {
                logIn(roles.get(bots.size()), tokens.get(bots.size()), target, stage);
            }
            endMillis = Math.min(stage.firstReadyMillis(), graceMillis) + runMillis;
            if (now >= endMillis) {
                stage.callTime();
            }
            if (now / 1000 > sampledSeconds) {
                sampledSeconds = now / 1000;
                sample(stage, online());
                ledger.flush();
            }
            if (interrupted) {
                tally.problem("the run was interrupted");
                return;
            }
            if (bots.size() == roles.size() && bots.stream().map(Bot::state).allMatch(OVER::contains)) {
                return;
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
        stage.callTime();
    }

    private void logIn(Role role, String token, Target target, Stage stage) {
        Behaviour behaviour = role.behaviour();
        Bot bot = new Bot(role.name(), behaviour, bots.size(), stage);
        BotLoop loop = loops.get(bots.size() % loops.size());
        bots.add(bot);
        loop.add(bot);
        // The bot hears of its welcome, or of a failure, from its listener.
        var unused = target.login(role.name(), token)
                .loops(loop.loop)
                .listener(new BotListener(bot, role.decodesAll()))
                .start(role.start())
                .viewDistance(role.viewBlocks())
                .horizon(options.horizonBlocks)
                .keepVoxels(role.decodesAll() || behaviour.readsVoxels())
                .trackPlayers(behaviour.watcher().isPresent())
                .loginTimeout(Duration.ofMinutes(1))
                .manualFlush()
                .connect();
    }

    private void sample(Stage stage, int online) {
        long bytes = bots.stream().mapToLong(Bot::bytesReceived).sum();
        console.status(report.sample(stage.millis() / 1e3, online, bytes), tally);
    }

    private int online() {
        return (int) bots.stream().map(Bot::state).filter(ONLINE::contains).count();
    }
}
