package dev.loam.server.world.game;

import com.google.protobuf.ByteString;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.GameMessage;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.api.Data;
import dev.loam.server.api.Player;
import dev.loam.server.api.Refusal;
import dev.loam.server.storage.StateEntries;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.world.Destination;
import dev.loam.server.world.View;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One player, as the game has them. The world keeps it, to say whom each later event is about. */
public final class GamePlayer implements Player {
    private static final int MAX_DATA_BYTES = 256 << 10;

    final Host.Seat seat;
    final Activation.Focus focus;
    final Shelf data;
    View view;

    /** The columns whose shared data they have been sent. */
    Set<ColumnPos> columns = new LinkedHashSet<>();

    boolean present = true;
    int countedBytes;

    private final Host host;
    private final Stage stage;

    GamePlayer(Game game, Host.Seat seat, List<StateEntry> stored) {
        this.seat = seat;
        host = game.host;
        stage = game.stage;
        view = game.activation.nowhere;
        focus = game.activation.newFocus();
        data = new Shelf(stage, MAX_DATA_BYTES, new Shelf.Owner() {
            @Override
            public void admit(StateEntry entry) {
                if (!present) {
                    throw new Refusal("the player has left");
                }
                if (!seat.canSave()) {
                    throw new Refusal("the player's record is damaged");
                }
            }

            @Override
            public void changed(StateEntry entry) {
                game.roster.changed(GamePlayer.this, entry);
            }
        });
        stored.forEach(data::restore);
    }

    @Override
    public String name() {
        return seat.name();
    }

    @Override
    public Position position() {
        return seat.position();
    }

    @Override
    public boolean may(Scope scope) {
        return seat.may(scope);
    }

    @Override
    public Data data() {
        return data.view(StateEntries.NO_BLOCK);
    }

    @Override
    public void send(String channel, byte[] payload) {
        if (payload.length > Shelf.MAX_VALUE_BYTES) {
            throw new IllegalArgumentException("a message may have " + Shelf.MAX_VALUE_BYTES + " bytes");
        }
        ServerMessage message = ServerMessage.newBuilder()
                .setGameMessage(GameMessage.newBuilder()
                        .setChannel(Rulebook.requireName(channel))
                        .setPayload(ByteString.copyFrom(payload)))
                .build();
        stage.requireRoom();
        stage.onKeep(() -> seat.send(message));
    }

    @Override
    public void moveTo(String world, @Nullable Position place) {
        boolean here = world.equals(host.config().name());
        Destination destination = new Destination(
                host.requireWorld(world),
                here && place != null ? host.geometry().wrap(place) : place);
        stage.requireRoom();
        stage.onKeep(() -> seat.sendTo(destination));
    }
}
