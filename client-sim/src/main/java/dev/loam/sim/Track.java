package dev.loam.sim;

import dev.loam.protocol.Position;

/**
 * The truth about one walker: when it sent each of its latest moves. A move carries its own number as a slight pitch,
 * so that a watcher can tell just which move it was shown. The walker's loop writes, and any thread may read.
 */
final class Track {
    /** Moves remembered: 51 seconds, and a pitch of at most 6 degrees. */
    private static final int HISTORY = 1024;

    private static final double RADIANS_PER_MOVE = 2 * Math.PI / 65536;

    final String name;
    private final Route route;
    private final int[] sentMillis = new int[HISTORY];
    private int playerId;
    private int startMillis;
    private int lastMillis;
    /** Written last, so that a reader who sees it sees the rest. Move 0 is the login. */
    private volatile int lastMove = -1;

    private volatile boolean gone;

    Track(String name, Route route) {
        this.name = name;
        this.route = route;
    }

    Position start() {
        return route.at(0);
    }

    void welcomed(int id, int nowMillis) {
        playerId = id;
        sentMillis[0] = nowMillis;
        lastMove = 0;
    }

    void left() {
        gone = true;
    }

    /** Records the next move, which the caller then sends. */
    Position step(int nowMillis) {
        int move = lastMove + 1;
        if (move == 1) {
            startMillis = nowMillis;
        }
        sentMillis[move % HISTORY] = nowMillis;
        lastMillis = nowMillis;
        lastMove = move;
        return positionOf(move);
    }

    boolean isOnline() {
        return lastMove >= 0 && !gone;
    }

    /** Others may be shown the walker before it has read its own id. */
    boolean mayBe(int id) {
        return lastMove < 0 || playerId == id;
    }

    int lastMove() {
        return lastMove;
    }

    /** Which move a watcher was shown. */
    int moveShownBy(Position seen) {
        int last = lastMove;
        return Math.max(0, last - Math.floorMod(last - Math.round(seen.pitch() / RADIANS_PER_MOVE), HISTORY));
    }

    int sentMillis(int move) {
        return sentMillis[move % HISTORY];
    }

    Position positionOf(int move) {
        Position position = route.at(move == 0 ? 0 : sentMillis(move) - startMillis);
        return position.facing(position.yaw(), (float) (move % HISTORY * RADIANS_PER_MOVE));
    }

    /** Where the walker was at a time of the run. */
    Position whereAt(int millis) {
        return route.at(lastMove < 1 ? 0 : Math.max(0, Math.min(millis, lastMillis) - startMillis));
    }
}
