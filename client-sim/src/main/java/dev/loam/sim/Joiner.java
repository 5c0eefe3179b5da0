package dev.loam.sim;

import dev.loam.protocol.Position;

/** Waits for a whole view and for one ping's answer, and leaves. */
final class Joiner implements Behaviour {
    private final Position start;
    private boolean arrived;
    private boolean ponged;

    Joiner(Position start) {
        this.start = start;
    }

    @Override
    public Position start() {
        return start;
    }

    @Override
    public void onArrival(Bot bot) {
        arrived = true;
        leaveIfDone(bot);
    }

    @Override
    public void onPong(Bot bot, int sentMillis) {
        ponged = true;
        leaveIfDone(bot);
    }

    private void leaveIfDone(Bot bot) {
        if (arrived && ponged) {
            bot.leave();
        }
    }
}
