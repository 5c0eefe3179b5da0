package dev.loam.sim;

import dev.loam.client.ClientListener;
import dev.loam.protocol.Position;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One of a crowd. It walks from its first whole view until time is up. A few also watch the others. */
final class Walker implements Behaviour {
    private final Track track;
    private final @Nullable CrowdCheck check;

    Walker(Track track, @Nullable CrowdCheck check) {
        this.track = track;
        this.check = check;
    }

    @Override
    public Position start() {
        return track.start();
    }

    @Override
    public Optional<ClientListener> watcher() {
        return Optional.ofNullable(check);
    }

    @Override
    public void onWelcome(Bot bot) {
        track.welcomed(bot.client().welcome().getPlayerId(), bot.stage.millis());
        var unused = bot.client().disconnected().thenRun(track::left);
    }

    @Override
    public void onArrival(Bot bot) {
        if (check != null && track.isOnline()) {
            check.begin(bot);
        }
    }

    /** The crowd's promise holds within a connection, so from now on this walker neither watches nor is watched. */
    @Override
    public void onInterrupted() {
        track.left();
        if (check != null) {
            check.end();
        }
    }

    @Override
    public void act(Bot bot) {
        bot.move(track.step(bot.stage.millis()));
    }

    @Override
    public void onPong(Bot bot, int sentMillis) {
        if (check != null) {
            check.onPong(sentMillis);
        }
    }

    @Override
    public Optional<String> outstanding(Bot bot) {
        return check == null ? Optional.empty() : check.outstanding();
    }
}
