package dev.loam.server.ops;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.server.auth.Names;
import dev.loam.server.storage.BanList;
import dev.loam.server.storage.StorageException;
import dev.loam.server.world.Destination;
import dev.loam.server.world.World;
import dev.loam.server.world.WorldAdmin;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lists the players of a world; and sends, kicks and bans them, whichever world they are in. */
public final class PlayerRoutes {
    private static final Logger LOG = LoggerFactory.getLogger(PlayerRoutes.class);
    private static final int MAX_REASON_LENGTH = 256;
    private static final String CHECK_PLACE = "/peer/place";

    public record Entry(
            String name,
            @Nullable Integer face,
            long x,
            long y,
            long z,
            int viewDistance,
            List<String> scopes,
            long onlineSeconds) {}

    public record Listing(List<Entry> players) {}

    public record Sanction(String name, @Nullable String reason) {}

    /** With no coordinates, to that world's spawn. */
    public record Journey(
            String name,
            String to,
            @Nullable Integer face,
            @Nullable Long x,
            @Nullable Long y,
            @Nullable Long z) {}

    record Name(String name) {}

    public record Outcome(String name, boolean disconnected) {}

    public record Bans(List<Sanction> bans) {}

    private PlayerRoutes() {}

    public static void addTo(Router router, Worlds worlds, BanList bans) {
        router.get("/api/players", request -> list(worlds.admin(request)));
        router.post("/api/kick", request -> kick(worlds, request.as(Sanction.class)));
        router.post("/api/send", request -> send(worlds, request.as(Journey.class), request.isRelayed()));
        router.fromPeers(CHECK_PLACE, request -> {
            Journey journey = request.as(Journey.class);
            return requireRoom(worlds.named(journey.to()), journey);
        });
        router.post("/api/bans", request -> ban(worlds, bans, request.as(Sanction.class)));
        router.delete("/api/bans", request -> unban(bans, request.as(Name.class)));
        router.get("/api/bans", request -> list(bans));
    }

    private static Listing list(WorldAdmin world) {
        return new Listing(Worlds.await(world.players()).stream()
                .map(player -> entry(world, player))
                .sorted(Comparator.comparing(Entry::name))
                .toList());
    }

    private static Entry entry(WorldAdmin world, WorldAdmin.Presence player) {
        BlockPos at = player.position().block();
        return new Entry(
                player.name(),
                Places.shown(world.info(), at.face()),
                at.x(),
                at.y(),
                at.z(),
                player.viewRadius() * ChunkPos.SIZE,
                player.scopes().stream().sorted().map(Scope::wireName).toList(),
                player.online().toSeconds());
    }

    private static Bans list(BanList bans) throws StorageException {
        return new Bans(bans.all().entrySet().stream()
                .map(ban -> new Sanction(ban.getKey(), ban.getValue()))
                .toList());
    }

    private static Outcome kick(Worlds worlds, Sanction kick) throws StorageException {
        String reason = reason(kick, "kicked by an operator");
        if (!worlds.inAny(world -> world.disconnect(kick.name(), Disconnect.Reason.KICKED, reason))) {
            worlds.followPlayer(kick.name());
            throw ApiException.notFound("'" + kick.name() + "' is not online");
        }
        LOG.info("Kicked {}: {}", kick.name(), reason);
        return new Outcome(kick.name(), true);
    }

    /** The server that is asked first has the place checked, wherever the world runs. */
    private static Journey send(Worlds worlds, Journey journey, boolean checked) throws IOException, StorageException {
        Destination destination = new Destination(worlds.require(journey.to()), placeOf(journey));
        if (destination.position() != null && !checked) {
            Peers.Peer owner = worlds.peers().ownerOf(journey.to());
            if (owner == null) {
                requireRoom(worlds.here(journey.to()), journey);
            } else {
                Worlds.askOwner(owner, CHECK_PLACE, journey);
            }
        }
        if (!worlds.inAny(world -> world.send(journey.name(), destination))) {
            worlds.followPlayer(journey.name());
            throw ApiException.notFound("'" + journey.name() + "' is not online");
        }
        LOG.info("Sent {} to world {}", journey.name(), journey.to());
        return journey;
    }

    private static Journey requireRoom(World to, Journey journey) {
        Places.face(to.admin().info(), journey.face());
        Position position = placeOf(journey);
        if (position != null && !to.admin().canStandAt(position)) {
            throw ApiException.badRequest(position.block() + " is outside world " + to.name());
        }
        return journey;
    }

    private static @Nullable Position placeOf(Journey journey) {
        if (journey.x() == null || journey.y() == null || journey.z() == null) {
            if (journey.face() != null || journey.x() != null || journey.y() != null || journey.z() != null) {
                throw ApiException.badRequest("give all of x, y and z, or none");
            }
            return null;
        }
        int face = Objects.requireNonNullElse(journey.face(), 0);
        return Position.standingIn(new BlockPos(face, journey.x(), journey.y(), journey.z()));
    }

    /** The ban comes first, or the player could be back before it. */
    private static Outcome ban(Worlds worlds, BanList bans, Sanction ban) throws StorageException {
        if (!Names.isPossible(ban.name())) {
            throw ApiException.badRequest("no player can be called '" + ban.name() + "'");
        }
        String reason = reason(ban, "banned by an operator");
        bans.ban(ban.name(), reason);
        LOG.info("Banned {}: {}", ban.name(), reason);
        worlds.followPlayer(ban.name());
        return new Outcome(
                ban.name(), worlds.inAny(world -> world.disconnect(ban.name(), Disconnect.Reason.BANNED, reason)));
    }

    private static Name unban(BanList bans, Name player) throws StorageException {
        if (!bans.unban(player.name())) {
            throw ApiException.notFound("'" + player.name() + "' is not banned");
        }
        LOG.info("Lifted the ban of {}", player.name());
        return player;
    }

    private static String reason(Sanction sanction, String otherwise) {
        String reason = Objects.requireNonNullElse(sanction.reason(), otherwise);
        if (reason.length() > MAX_REASON_LENGTH || reason.chars().anyMatch(Character::isISOControl)) {
            throw ApiException.badRequest("a reason is at most " + MAX_REASON_LENGTH + " printable characters");
        }
        return reason;
    }
}
