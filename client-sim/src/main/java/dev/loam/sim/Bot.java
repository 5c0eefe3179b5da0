package dev.loam.sim;

import static java.util.Objects.requireNonNull;

import dev.loam.client.Disconnection;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.sim.report.Tally;
import dev.loam.sim.report.Tally.Count;
import dev.loam.sim.report.Tally.Timing;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One simulated player: the life that every scenario shares, from login to dismissal, around a {@link Behaviour}. Owned by
 * its event loop; the main thread reads only its state and its bytes.
 */
final class Bot {
    enum State {
        CONNECTING,
        PLAYING,
        /** Time is up and nothing is outstanding. It stays connected, since others may still be watching it. */
        SETTLED,
        GONE
    }

    final String name;
    final Behaviour behaviour;
    final Stage stage;
    final Tally tally;
    /** Spreads the pings and samples of all bots over each second. */
    private final int phaseMillis;

    private volatile State state = State.CONNECTING;
    private volatile @Nullable WorldClient client;
    private @Nullable ViewCheck view;
    private long departedNanos = System.nanoTime();
    private boolean arriving = true;
    private boolean hadWholeView;
    private boolean offPath;
    private boolean interrupted;
    private int second;
    private int pingsUnanswered;

    Bot(String name, Behaviour behaviour, int index, Stage stage) {
        this.name = name;
        this.behaviour = behaviour;
        this.stage = stage;
        tally = stage.tally;
        phaseMillis = index * 37 % 1000;
    }

    State state() {
        return state;
    }

    long bytesReceived() {
        WorldClient connected = client;
        return connected == null ? 0 : connected.bytesReceived();
    }

    WorldClient client() {
        return requireNonNull(client);
    }

    void mismatch(String what) {
        tally.mismatch(name + ": " + what);
    }

    /** After a correction the bot teleports back to its path, which every later move would be too far from. */
    void move(Position to) {
        view().movedTo(to.block().chunk());
        if (offPath) {
            offPath = false;
            client().teleport(to);
        } else {
            client().move(to);
        }
        tally.add(Count.MOVES_SENT, 1);
    }

    /** Leads to {@link Behaviour#onArrival}. */
    void teleport(Position pose) {
        Position to = client().world().geometry().wrap(pose);
        departedNanos = System.nanoTime();
        arriving = true;
        view().movedTo(to.block().chunk());
        client().teleport(to);
        client().flush();
    }

    void tick(int nowMillis) {
        if ((state != State.PLAYING && state != State.SETTLED) || interrupted) {
            return;
        }
        arriveIfWhole();
        if (stage.timeIsUp()) {
            if (state == State.PLAYING && outstanding().isEmpty()) {
                state = State.SETTLED;
            }
        } else if (!arriving || !behaviour.readsSocket()) {
            behaviour.act(this);
        }
        int nowSecond = (nowMillis + phaseMillis) / 1000;
        if (nowSecond != second && behaviour.readsSocket() && state == State.PLAYING) {
            second = nowSecond;
            ping();
            if (hadWholeView) {
                view().sampleMissing(tally);
            }
        }
        client().flush();
    }

    /** Ends the bot. With {@code judge}, what it still waits for is a mismatch. */
    void dismiss(boolean judge) {
        if (judge && state == State.CONNECTING) {
            tally.problem(name + " had not logged in when the run ended");
        } else if (judge && state == State.PLAYING) {
            outstanding().ifPresent(what -> mismatch("the run ended without " + what));
        }
        leave();
    }

    void leave() {
        state = State.GONE;
        if (client != null) {
            client().close();
        }
    }

    void onWelcome(WorldClient welcomed) {
        client = welcomed;
        if (state == State.GONE) {
            leave();
            return;
        }
        state = State.PLAYING;
        second = (stage.millis() + phaseMillis) / 1000;
        tally.add(Count.BOTS_CONNECTED, 1);
        Position at = welcomed.position();
        watchView();
        BlockPos start = welcomed.world().geometry().wrap(behaviour.start().block());
        if (!at.block().equals(start)) {
            mismatch("it started at " + at.block() + ", not " + start + ": is that past the border?");
            leave();
            return;
        }
        behaviour.onWelcome(this);
        if (behaviour.readsSocket()) {
            ping();
            welcomed.flush();
        } else {
            stage.ready();
        }
    }

    void onInterrupted(Disconnection why) {
        if (behaviour.expects(why)) {
            onDropped(why);
            leave();
            return;
        }
        interrupted = true;
        departedNanos = System.nanoTime();
        behaviour.onInterrupted();
    }

    void onWorldChanged() {
        if (interrupted) {
            interrupted = false;
            tally.add(Count.RECONNECTS, 1);
            tally.time(Timing.RECONNECT, System.nanoTime() - departedNanos);
        }
        departedNanos = System.nanoTime();
        arriving = true;
        offPath = true;
        watchView();
        if (!behaviour.readsSocket()) {
            client().setReading(false);
        }
    }

    void onCorrection(Position position, String detail) {
        tally.add(Count.CORRECTIONS, 1);
        view().movedTo(position.block().chunk());
        offPath = true;
        if (arriving && hadWholeView) {
            mismatch("a teleport was refused: " + detail);
            leave();
        }
    }

    void onDisconnect(Disconnection why) {
        switch (why.cause()) {
            case CLOSED -> {}
            case CLIENT_FAULT -> tally.problem(name + " failed: " + why.detail());
            default -> onDropped(why);
        }
        state = State.GONE;
    }

    private void onDropped(Disconnection why) {
        if (state == State.GONE) {
            return;
        }
        tally.disconnected(why.label());
        if (why.cause() == Disconnection.Cause.BAD_SERVER) {
            tally.add(Count.MISMATCHES, 1);
        }
        if (client == null || !behaviour.expects(why)) {
            tally.add(Count.UNEXPECTED_DISCONNECTS, 1);
            tally.problem(name + (client == null ? " could not log in (" : " was dropped (") + why + ")");
        }
    }

    private void watchView() {
        view = new ViewCheck(
                client().world(),
                client().viewDistance(),
                client().position().block().chunk(),
                this::mismatch);
    }

    void arriveIfWhole() {
        if (!arriving || !view().isWhole()) {
            return;
        }
        if (!hadWholeView) {
            stage.ready();
            tally.add(Count.BOTS_TOO_LATE, stage.timeIsUp() ? 1 : 0);
        }
        arriving = false;
        hadWholeView = true;
        tally.add(Count.VIEWS_COMPLETED, 1);
        tally.time(Timing.VIEW_COMPLETE, System.nanoTime() - departedNanos);
        behaviour.onArrival(this);
    }

    private Optional<String> outstanding() {
        if (interrupted) {
            return Optional.of("a new connection");
        }
        Optional<String> own = behaviour.outstanding(this);
        if (behaviour.readsSocket() && !view().isWhole()) {
            return Optional.of("a whole view");
        }
        return own.isEmpty() && pingsUnanswered > 0 ? Optional.of("the answer to a ping") : own;
    }

    private void ping() {
        int sentMillis = stage.millis();
        pingsUnanswered++;
        var unused = client().ping()
                .whenComplete((roundTrip, lost) -> pingsUnanswered--)
                .thenAccept(roundTrip -> guard(() -> {
                    tally.time(Timing.PING, roundTrip.toNanos());
                    behaviour.onPong(this, sentMillis);
                }));
    }

    /** A timer or a future would swallow what the step throws, and the run would pass. */
    void guard(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            tally.problem(name + " failed: " + e);
            leave();
        }
    }

    ViewCheck view() {
        return requireNonNull(view);
    }
}
