package dev.loam.sim;

import dev.loam.client.ClientListener;
import dev.loam.client.OtherPlayer;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.v1.Limits;
import dev.loam.sim.report.Tally.Count;
import dev.loam.sim.report.Tally.Timing;
import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.Arrays;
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
    private final Map<String, Track> byName;
    private final double[] distances;
    private final int[] inRangeSinceMillis;
    private final boolean[] blamed;
    private final IntSet inMessage = new IntOpenHashSet();
    private final DoubleArrayList around = new DoubleArrayList();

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

    CrowdCheck(Track own, List<Track> tracks, Map<String, Track> byName) {
        this.own = own;
        this.tracks = tracks;
        this.byName = byName;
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
        inMessage.add(player.id());
        Track track = trackOf(player);
        if (track == null || watcher == null) {
            return;
        }
        int move = track.moveShownBy(player.position());
        Geometry geometry = watcher.client().world().geometry();
        if (geometry.distance(player.position(), track.positionOf(move)) > EXACT_BLOCKS) {
            blame(watcher, tracks.indexOf(track), "was shown at a place where it never was");
        } else if (move > 0) {
            serverMillis = Math.max(serverMillis, track.sentMillis(move));
        }
    }

    @Override
    public void onCrowd() {
        if (watcher != null) {
            check(watcher, true);
        }
        inMessage.clear();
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
                if (moveSeen(bot, track) != track.lastMove()) {
                    return Optional.of("seeing " + track.name + " at its final position");
                }
                seenAtRest++;
            } else if (Double.isFinite(distances[i])
                    && distances[i] > limits.getPlayerLeaveDistance() + MARGIN_BLOCKS
                    && moveSeen(bot, track) >= 0) {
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
        int allowedMillis = 1000 * -Math.floorDiv(-around.size(), PLAYERS_PER_SECOND) + SLACK_MILLIS;
        double nearLimit = around.size() > NEAREST ? around.getDouble(NEAREST) - MARGIN_BLOCKS : Double.MAX_VALUE;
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
            int seen = moveSeen(bot, track);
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
        boolean shown = inMessage.contains(tracks.get(index).playerId());
        if (shown || waitedMillis > 0) {
            nearestDue++;
            bot.tally.add(Count.CROWD_NEAREST_DUE, 1);
        }
        if (!shown && waitedMillis > 0) {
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

    /** Finds each walker's distance, and sorts those of all players around, strangers included. */
    private void measure(Bot bot, int millis) {
        Geometry geometry = bot.client().world().geometry();
        Position here = own.whereAt(millis);
        int reach = bot.client().limits().getPlayerLeaveDistance();
        around.clear();
        for (int i = 0; i < distances.length; i++) {
            Track track = tracks.get(i);
            distances[i] = Double.POSITIVE_INFINITY;
            if (track != own && track.isOnline()) {
                distances[i] = geometry.distance(track.whereAt(millis), here);
            }
            if (distances[i] <= reach) {
                around.add(distances[i]);
            }
        }
        Position position = bot.client().position();
        for (OtherPlayer player : bot.client().players().values()) {
            if (trackOf(player) == null) {
                around.add(geometry.distance(player.position(), position));
            }
        }
        Arrays.sort(around.elements(), 0, around.size());
    }

    /** The number of the walker's move that the watcher has, or -1 if it does not see that walker. */
    private static int moveSeen(Bot bot, Track track) {
        OtherPlayer seen = bot.client().players().get(track.playerId());
        return seen == null || !seen.name().equals(track.name) ? -1 : track.moveShownBy(seen.position());
    }

    private @Nullable Track trackOf(OtherPlayer player) {
        Track track = byName.get(player.name());
        return track != null && track.isOnline() && track.playerId() == player.id() ? track : null;
    }

    /** Each walker counts once. */
    private void blame(Bot bot, int index, String what) {
        if (!blamed[index]) {
            blamed[index] = true;
            bot.mismatch(tracks.get(index).name + " " + what);
        }
    }
}
