package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Fold;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Position;
import dev.loam.protocol.v1.PlayerEntered;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.world.game.Host;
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
 * Tells players about each other and about entities. Both are kept in square regions. In each frame, every region in or beside which
 * something has lately changed gets one {@link Neighbourhood}, from which its players' own threads pick what to send.
 * Where all stand still there is nothing to do.
 */
final class Crowd {
    /** From a region's middle, as far as any region beside it goes. */
    private static final int BESIDE_CHUNKS = 36;

    private final WorldContext context;
    private final Geometry geometry;
    private final Map<RegionPos, Region> regions = new HashMap<>();
    private final Set<Region> stirred = new LinkedHashSet<>();

    /** Those who have left or jumped away. Whoever saw them hears in the next frame, without waiting for their turn. */
    private final BitSet gone = new BitSet();

    /** Ids are the lowest free ones, so that sets of them stay small. */
    private final BitSet ids = new BitSet();

    // How many audiences have yet to finish the last frame, and the one before it.
    private AtomicInteger busyWithLast = new AtomicInteger();
    private AtomicInteger busyWithEarlier = new AtomicInteger();

    private long frame;
    private long firstUnsentFrame;
    private int count;
    private int playerCount;
    private int peakCount;

    /** A player or an entity, as the crowd has them. */
    static final class Member {
        final int id;
        final PlayerEntered looks;

        /** Null for an entity. */
        final @Nullable Client client;

        final long joinedFrame;
        long changedFrame;
        Position position;
        private @Nullable Region region;

        /** For how many more frames someone left alone must be served, to hear that the others have gone. */
        private int farewellFrames;

        Member(PlayerEntered looks, @Nullable Client client, Position position, long frame) {
            id = looks.getId();
            this.looks = looks;
            this.client = client;
            this.position = position;
            joinedFrame = frame;
        }

        /** The same, as those on another face see them in one frame. */
        Member seenAt(Position unfolded) {
            Member image = new Member(looks, null, unfolded, joinedFrame);
            image.changedFrame = changedFrame;
            return image;
        }
    }

    private static final class Region {
        final RegionPos pos;
        final Set<Member> members = new LinkedHashSet<>();
        final Set<Member> players = new LinkedHashSet<>();
        long changedFrame;

        Region(RegionPos pos) {
            this.pos = pos;
        }
    }

    Crowd(WorldContext context, Geometry geometry) {
        this.geometry = geometry;
        this.context = context;
    }

    /** It is free again when whoever is added with it is removed. */
    int takeId() {
        int id = ids.nextClearBit(0);
        ids.set(id);
        return id;
    }

    void add(Player player) {
        PlayerEntered looks = PlayerEntered.newBuilder()
                .setId(player.id)
                .setName(player.name())
                .build();
        player.inCrowd = add(new Member(looks, player.client, player.position, frame));
        playerCount++;
    }

    Host.Figure show(PlayerEntered looks, Position position) {
        Member member = add(new Member(looks.toBuilder().setId(takeId()).build(), null, position, frame));
        return new Host.Figure() {
            @Override
            public void moveTo(Position to) {
                move(member, to);
            }

            @Override
            public void hide() {
                remove(member);
            }
        };
    }

    void moved(Player player) {
        move(Objects.requireNonNull(player.inCrowd), player.position);
    }

    private Member add(Member member) {
        peakCount = Math.max(peakCount, ++count);
        move(member, member.position);
        return member;
    }

    private void move(Member member, Position to) {
        WorldConfig config = context.config();
        WorldConfig.Visibility visibility =
                member.client == null ? config.entities().visibility() : config.visibility();
        if (geometry.distance(member.position, to) > visibility.leaveDistance()) {
            gone.set(member.id);
        }
        member.position = to;
        member.changedFrame = frame;
        RegionPos pos = RegionPos.of(to.block());
        Region region = member.region;
        if (region == null || !region.pos.equals(pos)) {
            leaveRegion(member);
            region = regions.computeIfAbsent(pos, Region::new);
            region.members.add(member);
            if (member.client != null) {
                region.players.add(member);
            }
            member.region = region;
        }
        stir(region);
    }

    void remove(Player player) {
        remove(Objects.requireNonNull(player.inCrowd));
        player.inCrowd = null;
        playerCount--;
    }

    private void remove(Member member) {
        leaveRegion(member);
        gone.set(member.id);
        ids.clear(member.id);
        count--;
    }

    /** Sends a frame. While an audience is two behind, it is held back: frames must not pile up. */
    void tick() {
        if (stirred.isEmpty()) {
            return;
        }
        if (busyWithEarlier.get() > 0) {
            frame = Math.min(frame + 1, firstUnsentFrame + Neighbourhood.TURNS - 1);
            return;
        }
        Neighbourhood.Frame now = new Neighbourhood.Frame(
                firstUnsentFrame,
                frame,
                Neighbourhood.settleFrames(peakCount),
                sight(),
                gone.stream().toArray());
        Set<Region> active = new LinkedHashSet<>();
        stirred.forEach(region -> active.addAll(around(region)));
        boolean served = false;
        for (Region region : active) {
            served |= serve(region, now);
        }
        if (served) {
            AtomicInteger busy =
                    new AtomicInteger(context.surroundings().audiences().size());
            context.outbox().tellAll(audience -> busy.decrementAndGet());
            busyWithEarlier = busyWithLast;
            busyWithLast = busy;
        }
        gone.clear();
        firstUnsentFrame = ++frame;
        stirred.removeIf(region -> settle(region, now.settleFrames()));
    }

    /** A world without entities looks no further for them than for players. */
    private Sight sight() {
        WorldConfig config = context.config();
        return new Sight(
                config.visibility(), count > playerCount ? config.entities().visibility() : config.visibility());
    }

    private boolean serve(Region region, Neighbourhood.Frame now) {
        if (region.players.isEmpty()) {
            return false;
        }
        List<Member> around = new ArrayList<>();
        for (Region near : around(region)) {
            if (near.pos.face() == region.pos.face()) {
                around.addAll(near.members);
            } else {
                unfold(near, region.pos.face(), around);
            }
        }
        if (around.size() > 1) {
            region.players.forEach(member -> member.farewellFrames = Neighbourhood.TURNS);
        } else if (around.get(0).farewellFrames == 0) {
            return false;
        } else {
            around.get(0).farewellFrames--;
        }
        Neighbourhood.build(now, region.players, around, (member, neighbourhood, index) -> {
            Client client = member.client;
            if (client != null && member.region == region) {
                context.outbox().tell(client, () -> client.crowdMoved(neighbourhood, index));
            }
        });
        return true;
    }

    /**
     * Adds a region's members in another face's coordinates. Near a corner the shortest way to one may be over either
     * edge, depending on who looks, so they are added for each way that a client would wrap back to them.
     */
    private void unfold(Region region, int face, List<Member> into) {
        for (Fold fold : geometry.around(region.pos.middle(), BESIDE_CHUNKS)) {
            if (fold.face() == face) {
                for (Member member : region.members) {
                    Position unfolded = fold.apply(member.position);
                    if (geometry.wrap(unfolded.block()).equals(member.position.block())) {
                        into.add(member.seenAt(unfolded));
                    }
                }
            }
        }
    }

    /** The region itself and those beside it, on any face. */
    private List<Region> around(Region region) {
        List<Region> found = new ArrayList<>();
        ChunkPos middle = region.pos.middle();
        for (Fold fold : geometry.around(middle, BESIDE_CHUNKS)) {
            RegionPos from = RegionPos.of(fold.apply(middle).origin());
            for (int i = 0; i < 9; i++) {
                Region near = regions.get(new RegionPos(from.face(), from.x() + i % 3 - 1, from.z() + i / 3 - 1));
                if (near != null && (fold.isNone() || !found.contains(near))) {
                    found.add(near);
                }
            }
        }
        return found;
    }

    private void leaveRegion(Member member) {
        if (member.region != null) {
            member.region.members.remove(member);
            member.region.players.remove(member);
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
