package dev.loam.server.stream;

import dev.loam.server.world.Neighbourhood;
import dev.loam.server.world.Sight;
import it.unimi.dsi.fastutil.ints.IntArrays;
import org.jspecify.annotations.Nullable;

/**
 * Tells one client about the players and entities round it, within a budget: in each frame, the nearest and those whose turn it is.
 * States are absolute and are repeated until the change has settled, so a final position always arrives. A client
 * whose link is full skips frames, and is then caught up in one go.
 */
final class CrowdStream {
    private final Pacer pacer;
    private final Scratch scratch;
    private final IdSet known = new IdSet();
    private float nearRadius = 16;

    /** The latest frame that was skipped, and the number of the first. */
    private @Nullable Neighbourhood skipped;

    private int selfInSkipped;
    private long firstSkippedFrame;

    /** What the streams of one loop share, since they run one at a time. */
    static final class Scratch {
        private final CrowdDraft draft = new CrowdDraft();
        private final NearestPlayers nearest = new NearestPlayers();
        private final IdSet inRange = new IdSet();
        private int[] due = new int[0];

        /** Every link of the loop has been flushed. */
        void flushed() {
            draft.flushed();
        }
    }

    CrowdStream(Pacer pacer, Scratch scratch) {
        this.pacer = pacer;
        this.scratch = scratch;
    }

    void update(Neighbourhood around, int self) {
        if (skipped == null && pacer.hasRoomForNews(0)) {
            new Pass(around, self, around.frame().first()).serveFrame();
            return;
        }
        if (skipped == null) {
            firstSkippedFrame = around.frame().first();
        }
        skipped = around;
        selfInSkipped = self;
    }

    /** Makes good the frames that were skipped, if there is room now. */
    void catchUp() {
        if (skipped == null) {
            return;
        }
        if (pacer.hasRoomForNews(0)) {
            new Pass(skipped, selfInSkipped, firstSkippedFrame).serveEverybody();
            skipped = null;
        } else {
            pacer.askForCredit();
        }
    }

    /** The making of one message. */
    private final class Pass {
        private final Neighbourhood around;
        private final int self;
        private final long firstFrame;
        private final long newsSinceFrame;
        private final Sight sight;
        private final int range;
        private final boolean isEven;
        private final CrowdDraft draft = scratch.draft;

        /** It covers the frames from {@code firstFrame} up to that of the neighbourhood. */
        Pass(Neighbourhood around, int self, long firstFrame) {
            this.around = around;
            this.self = self;
            this.firstFrame = firstFrame;
            newsSinceFrame = firstFrame - around.frame().settleFrames() + 1;
            sight = around.frame().sight();
            range = sight.range();
            isEven = sight.isEven();
            draft.begin(around);
            scratch.inRange.clear();
        }

        void serveFrame() {
            for (int id : around.frame().gone()) {
                if (known.remove(id)) {
                    draft.left(id);
                }
            }
            serveNearest();
            serveDue();
            finish(IdSet.turns(around.frame()));
        }

        void serveEverybody() {
            for (int index = 0; index < around.size(); index++) {
                // Its id may have been somebody else's when the client last heard.
                if (around.joinedFrame(index) >= firstFrame && known.remove(around.id(index))) {
                    draft.left(around.id(index));
                }
            }
            // Only now, because near a planet's corner somebody may have two indices.
            for (int index = 0; index < around.size(); index++) {
                if (stays(index)) {
                    serve(index, true);
                }
            }
            finish(IdSet.ALL_TURNS);
        }

        private void serveNearest() {
            NearestPlayers nearest = scratch.nearest;
            nearRadius = nearest.search(around, self, nearRadius, range);
            for (int i = 0; i < nearest.count(); i++) {
                if (isEven || stays(nearest.index(i))) {
                    serve(nearest.index(i), true);
                }
            }
        }

        private void serveDue() {
            int strideMask = Neighbourhood.stride(known.size()) - 1;
            scratch.due = IntArrays.grow(scratch.due, around.dueEnd() - around.size(), 0);
            int count = around.grid().within(self, range, around.size(), around.dueEnd(), scratch.due);
            for (int i = 0; i < count; i++) {
                int index = scratch.due[i];
                if (!isEven && !stays(index)) {
                    continue;
                }
                serve(index, strideMask == 0 || (around.frame().roundOf(around.id(index)) & strideMask) == 0);
            }
        }

        /** For one who is within the distance at which their kind leaves. They may have been served already. */
        private void serve(int index, boolean mayUpdate) {
            int id = around.id(index);
            boolean first = scratch.inRange.add(id);
            if (!known.contains(id)) {
                meet(index);
            } else if (first && mayUpdate && around.changedFrame(index) >= newsSinceFrame) {
                draft.state(around, index);
            }
        }

        private void meet(int index) {
            if (around.id(index) != around.id(self)
                    && isWithin(index, sight.to(around.isEntity(index)).enterDistance())) {
                known.add(around.id(index));
                draft.entered(around, index);
            }
        }

        private boolean stays(int index) {
            return isWithin(index, sight.to(around.isEntity(index)).leaveDistance());
        }

        private boolean isWithin(int index, float distance) {
            return around.grid().distanceSquared(self, index) <= distance * distance;
        }

        /** Of the turns that were served in full, whoever was not found in range has left it. */
        private void finish(long turnsServed) {
            known.retain(scratch.inRange, turnsServed, draft::left);
            draft.finish(around, self, pacer);
        }
    }
}
