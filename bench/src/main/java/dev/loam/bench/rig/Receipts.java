package dev.loam.bench.rig;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a group of bots has received. Their event loop adds to it, and the main thread counts it afterwards. */
public final class Receipts {
    /** One place in this many is compared with the terrain that the server was given. */
    private static final int CHECK_INTERVAL = 101;

    /** One bot in this many reads its news of other players. The rest skip it, to leave the CPU to the server. */
    private static final int WATCHER_INTERVAL = 50;

    /** {@code voxels} are those of non-empty sections, and {@code places} counts a repeated piece once. */
    public record Totals(long voxels, long nonUniformChunks, long pieces, long places) {
        public static final Totals NONE = new Totals(0, 0, 0, 0);

        public Totals plus(Totals more) {
            return new Totals(
                    voxels + more.voxels,
                    nonUniformChunks + more.nonUniformChunks,
                    pieces + more.pieces,
                    places + more.places);
        }
    }

    /** What the watchers know of other players: how many they see now, and the moves that they have been told of. */
    public record Sightings(long players, long moves) {}

    private static final class Copies {
        final Piece first;
        int count;

        Copies(Piece first) {
            this.first = first;
        }
    }

    private Map<Object, Copies> terrain = new HashMap<>();
    private boolean ignoresTerrain;
    private long playersSeen;
    private long movesSeen;
    private long corrections;
    private @Nullable String failure;

    public static boolean isWatcher(int botNumber) {
        return botNumber % WATCHER_INTERVAL == 0;
    }

    public synchronized void add(Piece piece) {
        if (!ignoresTerrain) {
            terrain.computeIfAbsent(piece.place(), _ -> new Copies(piece)).count++;
        }
    }

    /** Negative for players who went out of sight. */
    public synchronized void playersEntered(int count) {
        playersSeen += count;
    }

    public synchronized void playersMoved(int count) {
        movesSeen += count;
    }

    /** The server put a bot somewhere other than where it had moved. */
    public synchronized void corrected() {
        corrections++;
    }

    public synchronized void fail(String why) {
        if (failure == null) {
            failure = why;
        }
    }

    public synchronized Sightings sightings() {
        return new Sightings(playersSeen, movesSeen);
    }

    public synchronized long corrections() {
        return corrections;
    }

    public synchronized void requireNoFailure() {
        BenchFailure.require(failure == null, "a bot was dropped: %s", String.valueOf(failure));
    }

    public synchronized void forgetTerrain() {
        terrain = new HashMap<>();
    }

    /** Terrain that comes from now on is not counted. */
    public synchronized void ignoreTerrain() {
        ignoresTerrain = true;
    }

    /** Decodes each distinct piece that has come, and checks a sample. Too slow for a measured window. */
    public Totals count(Terrain expected) {
        List<Copies> distinct;
        synchronized (this) {
            distinct = List.copyOf(terrain.values());
            forgetTerrain();
        }
        Totals totals = Totals.NONE;
        for (Copies copies : distinct) {
            List<Section> sections = copies.first.sections();
            if (totals.places() % CHECK_INTERVAL == 0) {
                sections.forEach(section -> BenchFailure.require(
                        expected.sections(section.chunk()).contains(section),
                        "%s differs from the terrain that the server was given",
                        section));
            }
            long nonEmpty = sections.stream().filter(s -> s.nonAirVoxels() > 0).count();
            long nonUniform = copies.first.isNonUniformChunk() ? copies.count : 0;
            totals = totals.plus(new Totals(nonEmpty * Section.VOLUME * copies.count, nonUniform, copies.count, 1));
        }
        return totals;
    }
}
