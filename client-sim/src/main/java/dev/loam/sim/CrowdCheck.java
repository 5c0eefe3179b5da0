package dev.loam.sim;

import dev.loam.client.ClientListener;
import dev.loam.client.OtherPlayer;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.v1.Limits;
import dev.loam.sim.report.Tally.Count;
import dev.loam.sim.report.Tally.Timing;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Checks the crowd promise for one watcher, against the walkers' true tracks. It goes by the server's time, which is
 * when the newest move that the server has shown was sent, so a watcher that reads late blames the server for nothing.
 * Owned by the watcher's event loop.
 */
final class CrowdCheck implements ClientListener {
    private static final int NEAREST = 32;
    private static final int PLAYERS_PER_SECOND = 2000;
    /** How much later than one move the server may learn of another that was sent before it. */
    private static final int SLACK_MILLIS = 250;
    /** How far inside a range, or inside the nearest, a walker must be for the server surely to agree. */
    private static final double MARGIN_BLOCKS = 4;

    private static final double EXACT_BLOCKS = 0.01;
    private static final double MAX_SKIPPED_SHARE = 0.25;
    private static final int MIN_MESSAGES_PER_SECOND = Protocol.TICKS_PER_SECOND * 3 / 4;
    private static final int MIN_JUDGED_MILLIS = 2000;
    private static final int MIN_JUDGED_UPDATES = 100;
    private static final int NOT_IN_RANGE = Integer.MAX_VALUE;

    private final Track own;
    private final List<Track> tracks;
    private final Map<String, Integer> indexByName;
    private final double[] distances;
    private final int[] inRangeSinceMillis;
    private final boolean[] blamed;

    /** What the watcher has of each walker, and the numbers of the move and of the message that it had that from. */
    private final @Nullable OtherPlayer[] shown;

    private final int[] shownMoves;
    private final long[] shownInMessage;
    private final Map<Integer, OtherPlayer> strangers = new HashMap<>();

    /** The distances of the nearest players and of the next one, in order. */
    private final double[] nearest = new double[NEAREST + 1];

    private int aroundCount;
    private long messageNumber = 1;

    private @Nullable Bot watcher;
    private int serverMillis;
    private int checkedMillis;
    private boolean hasCompany;
    private long messages;
    private long watchedMillis;
    private long nearestDue;
    private long nearestSkipped;
    private int restingSinceMillis = -1;
    private boolean finished;

    CrowdCheck(Track own, List<Track> tracks, Map<String, Integer> indexByName) {
        this.own = own;
        this.tracks = tracks;
        this.indexByName = indexByName;
        shown = new OtherPlayer[tracks.size()];
        shownMoves = new int[tracks.size()];
        shownInMessage = new long[tracks.size()];
        distances = new double[tracks.size()];
        blamed = new boolean[tracks.size()];
        inRangeSinceMillis = new int[tracks.size()];
        Arrays.fill(inRangeSinceMillis, NOT_IN_RANGE);
    }

    void begin(Bot bot) {
        watcher = bot;
    }

    void end() {
        watcher = null;
    }

    @Override
    public void onPlayerMoved(OtherPlayer player) {
        Integer index = indexByName.get(player.name());
        if (index == null || !tracks.get(index).mayBe(player.id())) {
            strangers.put(player.id(), player);
            return;
        }
        Track track = tracks.get(index);
        int move = track.moveShownBy(player.position());
        shown[index] = player;
        shownMoves[index] = move;
        shownInMessage[index] = messageNumber;
        if (watcher == null || !track.isOnline()) {
            return;
        }
        Geometry geometry = watcher.client().world().geometry();
        if (geometry.distance(player.position(), track.positionOf(move)) > EXACT_BLOCKS) {
            blame(watcher, index, "was shown at a place where it never was");
        } else if (move > 0) {
            serverMillis = Math.max(serverMillis, track.sentMillis(move));
        }
    }

    @Override
    public void onPlayerLeft(OtherPlayer player) {
        strangers.remove(player.id());
        Integer index = indexByName.get(player.name());
        if (index != null && player.equals(shown[index])) {
            shown[index] = null;
        }
    }

    @Override
    public void onCrowd() {
        if (watcher != null) {
            check(watcher, true);
        }
        messageNumber++;
    }

    /** A Pong follows all that the server had sent before, so time moves on even if no Crowd message comes. */
    void onPong(int sentMillis) {
        if (watcher != null && sentMillis - SLACK_MILLIS > serverMillis) {
            serverMillis = sentMillis - SLACK_MILLIS;
            check(watcher, false);
        }
    }

    /** Once all have stopped: everyone in range must be seen where they stopped, and nobody who is out of range. */
    Optional<String> outstanding() {
        Bot bot = watcher;
        if (bot == null || finished) {
            return Optional.empty();
        }
        int now = bot.stage.millis();
        restingSinceMillis = restingSinceMillis < 0 ? now : restingSinceMillis;
        if (now - restingSinceMillis < SLACK_MILLIS) {
            return Optional.of("the crowd's stopping");
        }
        Limits limits = bot.client().limits();
        measure(bot, now);
        int seenAtRest = 0;
        for (int i = 0; i < distances.length; i++) {
            Track track = tracks.get(i);
            if (distances[i] <= limits.getPlayerEnterDistance() - MARGIN_BLOCKS) {
                if (moveSeen(i) != track.lastMove()) {
                    return Optional.of("seeing " + track.name + " at its final position");
                }
                seenAtRest++;
            } else if (Double.isFinite(distances[i])
                    && distances[i] > limits.getPlayerLeaveDistance() + MARGIN_BLOCKS
                    && moveSeen(i) >= 0) {
                return Optional.of("seeing " + track.name + " leave, who is out of range");
            }
        }
        finished = true;
        bot.tally.add(Count.CROWD_FINAL_POSITIONS, seenAtRest);
        judgeRates(bot);
        return Optional.empty();
    }

    private void check(Bot bot, boolean isMessage) {
        if (hasCompany && !bot.stage.timeIsUp()) {
            messages += isMessage ? 1 : 0;
            watchedMillis += serverMillis - checkedMillis;
            bot.tally.add(Count.CROWD_MESSAGES, isMessage ? 1 : 0);
            bot.tally.add(Count.CROWD_WATCHED_MS, serverMillis - checkedMillis);
        }
        checkedMillis = serverMillis;
        measure(bot, serverMillis);
        int allowedMillis = 1000 * -Math.floorDiv(-aroundCount, PLAYERS_PER_SECOND) + SLACK_MILLIS;
        double nearLimit = nearest[NEAREST] - MARGIN_BLOCKS;
        double range = bot.client().limits().getPlayerEnterDistance() - MARGIN_BLOCKS;
        int longestMillis = -1;
        hasCompany = false;
        for (int i = 0; i < distances.length; i++) {
            Track track = tracks.get(i);
            if (distances[i] > range) {
                inRangeSinceMillis[i] = NOT_IN_RANGE;
                continue;
            }
            inRangeSinceMillis[i] = Math.min(inRangeSinceMillis[i], serverMillis);
            int seen = moveSeen(i);
            hasCompany |= seen > 0;
            int waitedMillis = seen == track.lastMove()
                    ? 0
                    : serverMillis - Math.max(track.sentMillis(seen + 1), inRangeSinceMillis[i]);
            longestMillis = Math.max(longestMillis, Math.max(0, waitedMillis));
            if (waitedMillis > allowedMillis) {
                blame(bot, i, "was in range and not updated for " + waitedMillis + " ms");
            }
            if (isMessage && seen > 0 && distances[i] <= nearLimit) {
                checkNearest(bot, i, waitedMillis);
            }
        }
        if (longestMillis >= 0) {
            bot.tally.time(Timing.CROWD_GAP, TimeUnit.MILLISECONDS.toNanos(longestMillis));
        }
    }

    /** A near walker is due in a message if it had sent a move that the watcher had not been shown. */
    private void checkNearest(Bot bot, int index, int waitedMillis) {
        boolean inMessage = shownInMessage[index] == messageNumber;
        if (inMessage || waitedMillis > 0) {
            nearestDue++;
            bot.tally.add(Count.CROWD_NEAREST_DUE, 1);
        }
        if (!inMessage && waitedMillis > 0) {
            nearestSkipped++;
            bot.tally.add(Count.CROWD_NEAREST_SKIPPED, 1);
            if (waitedMillis > SLACK_MILLIS) {
                blame(bot, index, "was among the nearest " + NEAREST + " and left out for " + waitedMillis + " ms");
            }
        }
    }

    /** One skip may be a move that was still on its way. Many are not. */
    private void judgeRates(Bot bot) {
        if (nearestDue >= MIN_JUDGED_UPDATES && nearestSkipped > MAX_SKIPPED_SHARE * nearestDue) {
            bot.mismatch("the nearest " + NEAREST + " were left out " + nearestSkipped + " times in " + nearestDue);
        }
        if (watchedMillis >= MIN_JUDGED_MILLIS && messages * 1000 < MIN_MESSAGES_PER_SECOND * watchedMillis) {
            bot.mismatch("only " + messages * 1000 / watchedMillis + " Crowd messages came a second");
        }
    }

    /** Finds each walker's distance, and counts and ranks all players around, strangers included. */
    private void measure(Bot bot, int millis) {
        Geometry geometry = bot.client().world().geometry();
        Position here = own.whereAt(millis);
        Position position = bot.client().position();
        int reach = bot.client().limits().getPlayerLeaveDistance();
        aroundCount = 0;
        Arrays.fill(nearest, Double.MAX_VALUE);
        for (int i = 0; i < distances.length; i++) {
            Track track = tracks.get(i);
            OtherPlayer seen = shown[i];
            distances[i] = Double.POSITIVE_INFINITY;
            if (!track.isOnline() && seen != null) {
                rank(geometry.distance(seen.position(), position));
            } else if (track != own && track.isOnline()) {
                distances[i] = geometry.distance(track.whereAt(millis), here);
            }
            if (distances[i] <= reach) {
                rank(distances[i]);
            }
        }
        strangers.values().forEach(player -> rank(geometry.distance(player.position(), position)));
    }

    private void rank(double distance) {
        aroundCount++;
        if (distance < nearest[NEAREST]) {
            int at = NEAREST;
            for (; at > 0 && nearest[at - 1] > distance; at--) {
                nearest[at] = nearest[at - 1];
            }
            nearest[at] = distance;
        }
    }

    /** The number of the walker's move that the watcher has, or -1 if it does not see that walker. */
    private int moveSeen(int index) {
        OtherPlayer seen = shown[index];
        return seen == null || !tracks.get(index).mayBe(seen.id()) ? -1 : shownMoves[index];
    }

    /** Each walker counts once. */
    private void blame(Bot bot, int index, String what) {
        if (!blamed[index]) {
            blamed[index] = true;
            bot.mismatch(tracks.get(index).name + " " + what);
        }
    }
}
