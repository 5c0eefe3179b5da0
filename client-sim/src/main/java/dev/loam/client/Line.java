package dev.loam.client;

import static java.util.Objects.requireNonNull;

import dev.loam.protocol.Transport;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A client's connections, one after another. It follows redirects, and in a cluster reconnects, until it is closed or
 * runs out of time. Owned by its event loop; any thread may read and close it.
 */
final class Line {
    private static final int GLANCE_MILLIS = 500;

    /** A frozen server keeps its sockets open, so a quiet one is made to speak, and one that does not is left. */
    private static final int GLANCES_TO_PING = 4;

    private static final int GLANCES_TO_LEAVE = 10;

    final CompletableFuture<Void> welcomed = new CompletableFuture<>();
    final CompletableFuture<Disconnection> ended = new CompletableFuture<>();
    final Itinerary itinerary;

    private final ClientOptions options;
    private final EventLoop loop;

    /** That of the latest Welcome, and until there is one, the first. */
    private volatile Inbox playing;

    private volatile Inbox newest;
    private @Nullable Future<?> deadline;
    private @Nullable Future<?> watch;
    private @Nullable Disconnection lastTrouble;
    private long heardBytes;
    private int silentGlances;

    Line(ClientOptions given) {
        options = given.at(given.host, given.port);
        EventLoopGroup loops = options.loops != null ? options.loops : Transport.newLoops("loam-client", 1);
        if (options.loops == null) {
            var unused = ended.thenRun(() -> {
                var unusedStop = loops.shutdownGracefully();
            });
        }
        loop = loops.next();
        itinerary = new Itinerary(options, this::startWatching);
        playing = new Inbox(options, new Link(loop, options.manualFlush, ended), itinerary, null);
        newest = playing;
    }

    void open() {
        newest.link().onLoop(() -> giveUpAfter(options.loginTimeout, "the server did not answer the login in time"));
        dial(itinerary.first(), newest);
    }

    Inbox inbox() {
        return playing;
    }

    /** Whether the last connection has ended, and another is being sought. */
    boolean isInterrupted() {
        return playing.link().ended().isDone() && !ended.isDone();
    }

    void end(Disconnection why) {
        newest.link().onLoop(() -> {
            finish(why);
            newest.link().end(why);
        });
    }

    private void dial(ClientOptions next, Inbox inbox) {
        var unusedWelcome = inbox.welcomed.thenRun(() -> onWelcome(inbox));
        var unusedEnd = inbox.link().ended().thenAccept(why -> onEnd(inbox, why));
        inbox.link().open(next, inbox);
    }

    private void onWelcome(Inbox inbox) {
        playing = inbox;
        lastTrouble = null;
        itinerary.arrived();
        requireNonNull(deadline).cancel(false);
        if (!welcomed.complete(null)) {
            tell(() -> options.listener.onWorldChanged(inbox.session().welcome));
        }
    }

    private void onEnd(Inbox inbox, Disconnection why) {
        boolean wasPlaying = inbox.welcomed.isDone();
        if (ended.isDone() || !itinerary.isPassing(why) || (wasPlaying && options.reconnectTime.isZero())) {
            finish(why);
        }
        DisconnectedException failure = new DisconnectedException(why);
        inbox.edits.failAll(failure);
        inbox.pings.failAll(failure);
        if (ended.isDone()) {
            return;
        }
        lastTrouble = why;
        if (wasPlaying) {
            giveUpAfter(options.reconnectTime, "no server took the player back in time");
            tell(() -> options.listener.onInterrupted(why));
        }
        var unused = loop.schedule(() -> tell(this::redial), itinerary.nextPauseMillis(), TimeUnit.MILLISECONDS);
    }

    private void redial() {
        if (!ended.isDone()) {
            ClientOptions next = itinerary.next(welcomed.isDone() ? playing.session() : null);
            newest = new Inbox(options, new Link(loop, options.manualFlush, ended), itinerary, playing);
            silentGlances = 0;
            dial(next, newest);
        }
    }

    private void finish(Disconnection why) {
        Stream.of(deadline, watch).filter(Objects::nonNull).forEach(timer -> timer.cancel(false));
        ended.complete(why);
    }

    private void giveUpAfter(Duration time, String detail) {
        deadline = loop.schedule(
                () -> end(new Disconnection(
                        Disconnection.Cause.NETWORK, lastTrouble == null ? detail : detail + " (" + lastTrouble + ")")),
                time.toNanos(),
                TimeUnit.NANOSECONDS);
    }

    private void startWatching() {
        if (watch == null && !options.reconnectTime.isZero()) {
            watch = loop.scheduleWithFixedDelay(this::glance, GLANCE_MILLIS, GLANCE_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    /** It counts glances and not time, so a pause of the client's own is not held against the server. */
    private void glance() {
        Link link = newest.link();
        boolean silent = newest.bytesReceived() == heardBytes && link.isReading() && itinerary.isInCluster();
        heardBytes = newest.bytesReceived();
        silentGlances = silent ? silentGlances + 1 : 0;
        if (silentGlances == GLANCES_TO_PING && newest.welcomed.isDone()) {
            var unused = newest.ping();
            link.flush();
        } else if (silentGlances == GLANCES_TO_LEAVE) {
            link.end(new Disconnection(Disconnection.Cause.NETWORK, "the server has fallen silent"));
        }
    }

    private void tell(Runnable callersCode) {
        try {
            callersCode.run();
        } catch (RuntimeException e) {
            end(new Disconnection(Disconnection.Cause.CLIENT_FAULT, e.toString()));
        }
    }
}
