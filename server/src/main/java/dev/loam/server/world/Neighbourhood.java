package dev.loam.server.world;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.PlayerStates;
import dev.loam.protocol.Position;
import dev.loam.protocol.v1.PlayerEntered;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;

/**
 * Everybody whom the players of one region might see, at one moment, with each state encoded once. They are numbered
 * from 0 in the order of a {@link PlayerGrid}. Those whose turn it is, whom every receiver looks at, are repeated
 * after the rest, side by side in memory. Immutable, so any thread may read it.
 */
public final class Neighbourhood {
    /** Players take turns by id, in this many groups, so each has a turn in every 0.8 s. */
    public static final int TURNS = 16;

    /** A receiver who sees more than this many hears of each only on some of their turns. */
    private static final int PLAYERS_AT_FULL_RATE = 2000;

    private final Frame frame;
    private final BlockPos origin;
    private final PlayerGrid grid;
    private final long[] heads;
    private final long[] places;
    private final long[] joinedFrames;
    private final long[] changedFrames;
    private final PlayerEntered[] looks;
    private final int size;
    private final boolean hasRepeats;

    /**
     * What all neighbourhoods of one frame share.
     *
     * @param first the frames from this one on were held back, and this frame takes their turns too
     * @param settleFrames for how long a change counts as news: long enough for every receiver to have had it
     * @param gone the ids of those who left or jumped since the last frame
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or written to.
    public record Frame(long first, long number, int settleFrames, Sight sight, int[] gone) {
        /** Rises by one with each of an id's turns, and differs between those who share them. */
        public long roundOf(int id) {
            return lastTurnOf(id) / TURNS + id / TURNS;
        }

        private long lastTurnOf(int id) {
            return number - Math.floorMod(number - id, TURNS);
        }
    }

    interface MemberVisitor {
        void visit(Crowd.Member member, Neighbourhood neighbourhood, int index);
    }

    private Neighbourhood(Frame frame, Position origin, List<Crowd.Member> members, int[] indexOfMember) {
        this.frame = frame;
        this.origin = origin.block();
        size = members.size();
        List<Position> positions = new ArrayList<>(size);
        BitSet ids = new BitSet();
        int end = size;
        for (Crowd.Member member : members) {
            positions.add(member.position);
            ids.set(member.id);
            end += isDue(member) ? 1 : 0;
        }
        hasRepeats = ids.cardinality() < size;
        grid = new PlayerGrid(positions, origin, indexOfMember, end - size);
        heads = new long[end];
        places = new long[end];
        joinedFrames = new long[end];
        changedFrames = new long[end];
        looks = new PlayerEntered[end];
        int nextDue = size;
        for (int i = 0; i < size; i++) {
            Crowd.Member member = members.get(i);
            put(indexOfMember[i], member);
            if (isDue(member)) {
                grid.copy(indexOfMember[i], nextDue);
                put(nextDue++, member);
            }
        }
    }

    private boolean isDue(Crowd.Member member) {
        return frame.lastTurnOf(member.id) >= frame.first;
    }

    private void put(int index, Crowd.Member member) {
        heads[index] = PlayerStates.head(member.id, member.position);
        places[index] = PlayerStates.place(member.position);
        joinedFrames[index] = member.joinedFrame;
        changedFrames[index] = member.changedFrame;
        looks[index] = member.looks;
    }

    /** Builds one from those of {@code around} who may be in sight of a receiver, and visits each of them. */
    static void build(
            Frame frame, Collection<Crowd.Member> receivers, List<Crowd.Member> around, MemberVisitor visitor) {
        BlockPos first = receivers.iterator().next().position.block();
        List<Crowd.Member> members = inSight(receivers, around, frame.sight.range() + 1);
        int[] indexOfMember = new int[members.size()];
        Neighbourhood built = new Neighbourhood(frame, new Position(first, 0, 0, 0, 0, 0), members, indexOfMember);
        for (int i = 0; i < members.size(); i++) {
            visitor.visit(members.get(i), built, indexOfMember[i]);
        }
    }

    /**
     * A receiver who sees this many hears of each on one turn in so many. It is a power of two, so that whoever has
     * a turn at one stride has it at every smaller one too, and a changing stride skips nobody for good.
     */
    public static int stride(int playersSeen) {
        int stride = 1;
        while (stride * PLAYERS_AT_FULL_RATE < playersSeen) {
            stride *= 2;
        }
        return stride;
    }

    static int settleFrames(int players) {
        return TURNS * stride(players);
    }

    public Frame frame() {
        return frame;
    }

    public PlayerGrid grid() {
        return grid;
    }

    public int size() {
        return size;
    }

    /** Near a planet's corner, somebody may have two indices: one for the way over each edge. */
    public boolean hasRepeats() {
        return hasRepeats;
    }

    /** Those whose turn it is have the indices from {@link #size} up to this. */
    public int dueEnd() {
        return heads.length;
    }

    public int id(int index) {
        return PlayerStates.playerId(heads[index]);
    }

    public long head(int index) {
        return heads[index];
    }

    public long place(int index) {
        return places[index];
    }

    public PlayerEntered looks(int index) {
        return looks[index];
    }

    public boolean isEntity(int index) {
        return looks[index].getEntity() != 0;
    }

    public long joinedFrame(int index) {
        return joinedFrames[index];
    }

    public long changedFrame(int index) {
        return changedFrames[index];
    }

    /** A block at or next to the one that this player is in. */
    public BlockPos blockNear(int index) {
        return origin.plus((long) grid.x(index), (long) grid.y(index), (long) grid.z(index));
    }

    private static List<Crowd.Member> inSight(
            Collection<Crowd.Member> receivers, List<Crowd.Member> around, int range) {
        long minX = Long.MAX_VALUE;
        long maxX = Long.MIN_VALUE;
        long minZ = Long.MAX_VALUE;
        long maxZ = Long.MIN_VALUE;
        for (Crowd.Member receiver : receivers) {
            BlockPos block = receiver.position.block();
            minX = Math.min(minX, block.x() - range);
            maxX = Math.max(maxX, block.x() + range);
            minZ = Math.min(minZ, block.z() - range);
            maxZ = Math.max(maxZ, block.z() + range);
        }
        List<Crowd.Member> members = new ArrayList<>(around.size());
        for (Crowd.Member member : around) {
            BlockPos block = member.position.block();
            if (block.x() >= minX && block.x() <= maxX && block.z() >= minZ && block.z() <= maxZ) {
                members.add(member);
            }
        }
        return members;
    }
}
