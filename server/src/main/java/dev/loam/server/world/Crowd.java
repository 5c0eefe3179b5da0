package dev.loam.server.world;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Tells players about each other. Players are kept in square regions. In each frame, every region in or beside which
 * something has lately changed gets one {@link Neighbourhood}, from which its players' own threads pick what to send.
 * Where all stand still there is nothing to do.
 */
final class Crowd {
    /** 512 blocks, which is the most that players can see each other at, so that the next region is far enough. */
    private static final int REGION_SHIFT = 9;

    private final WorldContext context;
    private final Map<Player, Member> members = new HashMap<>();
    private final Map<RegionPos, Region> regions = new HashMap<>();
    private final Set<Region> stirred = new LinkedHashSet<>();

    /** Those who have left or jumped away. Whoever saw them hears in the next frame, without waiting for their turn. */
    private final BitSet gone = new BitSet();

    private final AtomicInteger audiencesBusy = new AtomicInteger();
    private long frame;
    private int peakPlayers;

    /** A player, as the crowd has them. */
    static final class Member {
        final Player player;
        final long joinedFrame;
        long changedFrame;
        Position position;
        private @Nullable Region region;

        /** For how many more frames someone left alone must be served, to hear that the others have gone. */
        private int farewellFrames;

        Member(Player player, long frame) {
            this.player = player;
            joinedFrame = frame;
            position = player.position;
        }
    }

    private record RegionPos(int face, long x, long z) {
        static RegionPos of(BlockPos block) {
            return new RegionPos(block.face(), block.x() >> REGION_SHIFT, block.z() >> REGION_SHIFT);
        }
    }

    private static final class Region {
        final RegionPos pos;
        final Set<Member> members = new LinkedHashSet<>();
        long changedFrame;

        Region(RegionPos pos) {
            this.pos = pos;
        }
    }

    Crowd(WorldContext context) {
        this.context = context;
    }

    void add(Player player) {
        members.put(player, new Member(player, frame));
        peakPlayers = Math.max(peakPlayers, members.size());
        moved(player);
    }

    void moved(Player player) {
        Member member = Objects.requireNonNull(members.get(player));
        if (member.position.distanceTo(player.position)
                > context.config().visibility().leaveDistance()) {
            gone.set(player.id);
        }
        member.position = player.position;
        member.changedFrame = frame;
        RegionPos pos = RegionPos.of(player.position.block());
        Region region = member.region;
        if (region == null || !region.pos.equals(pos)) {
            leaveRegion(member);
            region = regions.computeIfAbsent(pos, Region::new);
            region.members.add(member);
            member.region = region;
        }
        stir(region);
    }

    void remove(Player player) {
        leaveRegion(Objects.requireNonNull(members.remove(player)));
        gone.set(player.id);
    }

    /** Sends a frame, unless an audience is still busy with the last: frames must not pile up, or be skipped. */
    void tick() {
        if (stirred.isEmpty() || audiencesBusy.get() > 0) {
            return;
        }
        Neighbourhood.Frame now = new Neighbourhood.Frame(
                frame,
                Neighbourhood.settleFrames(peakPlayers),
                context.config().visibility(),
                gone.stream().toArray());
        Set<Region> active = new LinkedHashSet<>();
        stirred.forEach(region -> active.addAll(around(region)));
        boolean served = false;
        for (Region region : active) {
            served |= serve(region, now);
        }
        if (served) {
            audiencesBusy.set(context.surroundings().audiences().size());
            context.outbox().tellAll(audience -> audiencesBusy.decrementAndGet());
        }
        gone.clear();
        frame++;
        stirred.removeIf(region -> settle(region, now.settleFrames()));
    }

    private boolean serve(Region region, Neighbourhood.Frame now) {
        if (region.members.isEmpty()) {
            return false;
        }
        List<Member> around = new ArrayList<>();
        around(region).forEach(near -> around.addAll(near.members));
        if (around.size() > 1) {
            region.members.forEach(member -> member.farewellFrames = Neighbourhood.TURNS);
        } else if (around.get(0).farewellFrames == 0) {
            return false;
        } else {
            around.get(0).farewellFrames--;
        }
        Neighbourhood.build(now, region.members, around, (member, neighbourhood, index) -> {
            if (member.region == region) {
                Client client = member.player.client;
                context.outbox().tell(client, () -> client.crowdMoved(neighbourhood, index));
            }
        });
        return true;
    }

    /** The region itself and those beside it. */
    private List<Region> around(Region region) {
        List<Region> found = new ArrayList<>();
        for (int dz = -1; dz <= 1; dz++) {
            for (int dx = -1; dx <= 1; dx++) {
                Region near = regions.get(new RegionPos(region.pos.face, region.pos.x + dx, region.pos.z + dz));
                if (near != null) {
                    found.add(near);
                }
            }
        }
        return found;
    }

    private void leaveRegion(Member member) {
        if (member.region != null) {
            member.region.members.remove(member);
            stir(member.region);
        }
    }

    private void stir(Region region) {
        region.changedFrame = frame;
        stirred.add(region);
    }

    private boolean settle(Region region, int settleFrames) {
        boolean settled = frame - region.changedFrame >= settleFrames;
        if (settled && region.members.isEmpty()) {
            regions.remove(region.pos);
        }
        return settled;
    }
}
