package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.Rendering;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.world.game.GamePlayer;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the world knows of one player who is in it. The systems that act on players own its fields. */
final class Player {
    final Client client;
    final Arrival arrival;
    final int id;
    final long joinedAtNanos;
    final Allowances.OfPlayer allowances;
    final ViewDemand demand = new ViewDemand();

    final FarView far = new FarView();
    final GamePlayer inGame;

    /** The game's data, for the record. */
    List<StateEntry> data;

    Position position;
    Crowd.@Nullable Member inCrowd;
    int corrections;

    int wantedViewDistance;

    /** What the client has been told. The view follows within a tick. */
    Reach reach = Reach.NONE;

    Reach viewReach = Reach.NONE;
    Rendering rendering = Rendering.getDefaultInstance();

    /** Where the player was when their view last moved, from which comes their heading. */
    Position viewMovedAt;

    long viewMovedInTick = -1;

    /** Whether their record waits to be saved. */
    boolean unsaved;

    Player(
            Client client,
            Arrival arrival,
            int id,
            Position position,
            long nowNanos,
            Allowances.OfPlayer allowances,
            List<StateEntry> data,
            Function<Player, GamePlayer> seat) {
        this.client = client;
        this.arrival = arrival;
        this.id = id;
        this.position = position;
        joinedAtNanos = nowNanos;
        this.allowances = allowances;
        wantedViewDistance = arrival.viewDistance();
        viewMovedAt = position;
        this.data = data;
        inGame = seat.apply(this);
    }

    String name() {
        return arrival.name();
    }

    boolean may(Scope scope) {
        return arrival.scopes().contains(scope);
    }

    View view() {
        return demand.holding().view();
    }

    /** Whether the chunk is in the view, or will be as soon as the view has caught up with the player. */
    boolean holds(ChunkPos chunk) {
        return view().geometry().distanceSquared(chunk, position.block().chunk())
                        <= (long) reach.near().load() * reach.near().load()
                || view().holds(chunk);
    }
}
