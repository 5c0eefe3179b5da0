package dev.loam.server.net;

import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.v1.ClientMessage;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.Edit;
import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.Pong;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.stream.PlayerStream;
import dev.loam.server.world.Arrival;
import dev.loam.server.world.BlockEdit;
import dev.loam.server.world.Destination;
import dev.loam.server.world.EditOutcome;
import dev.loam.server.world.World;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.Future;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A player who has logged in. Turns each of their messages into a call on the world or on their stream. */
final class Session {
    /** Longer than this, and the world that they left cannot be saving. */
    private static final int ARRIVAL_TIMEOUT_SECONDS = 10;

    private final Gate gate;
    private final ChannelLink link;
    private final PlayerStream stream;
    private final EventExecutor thread;
    private final String name;
    private World world;
    private @Nullable Future<?> arrivalDeadline;

    Session(Gate gate, ChannelLink link, PlayerStream stream, EventExecutor thread, Gate.Admitted admitted) {
        this.gate = gate;
        this.link = link;
        this.stream = stream;
        this.thread = thread;
        name = admitted.arrival().name();
        world = admitted.world();
        stream.onSentAway(this::travel);
    }

    /** Sets off for the session's world. */
    void enter(Arrival arrival) {
        setDeadline();
        gate.whereabouts().enter(new Whereabouts.Guest(stream, to -> sendAfter(to, arrival)), arrival, world);
    }

    String name() {
        return name;
    }

    boolean isPlaying() {
        return stream.isWelcomed();
    }

    /** Throws {@link ProtocolException} for a message that is malformed or out of place. */
    void handle(ClientMessage message) {
        if (isForAnotherWorld(message)) {
            if (message.hasEdit() || message.hasGameRequest()) {
                long id = message.hasEdit()
                        ? message.getEdit().getId()
                        : message.getGameRequest().getId();
                refuse(id, EditResult.Status.NOT_IN_VIEW, "the player has left that world");
            }
            return;
        }
        switch (message.getKindCase()) {
            case MOVE ->
                taken(world.move(
                        stream,
                        Position.from(message.getMove().getPose()),
                        message.getMove().getCorrection()));
            case TELEPORT ->
                taken(world.teleport(
                        stream,
                        Position.from(message.getTeleport().getPose()),
                        message.getTeleport().getCorrection()));
            case SET_VIEW_DISTANCE -> {
                if (message.getSetViewDistance().hasHorizon()) {
                    stream.setHorizon(message.getSetViewDistance().getHorizon());
                }
                taken(world.setViewDistance(stream, message.getSetViewDistance().getDistance()));
            }
            case EDIT -> edit(message.getEdit());
            case GAME_REQUEST -> {
                if (!world.request(stream, message.getGameRequest())) {
                    refuse(
                            message.getGameRequest().getId(),
                            EditResult.Status.STORAGE_UNAVAILABLE,
                            "the server is too busy");
                }
            }
            case PING ->
                stream.send(ServerMessage.newBuilder()
                        .setPong(Pong.newBuilder().setId(message.getPing().getId()))
                        .build());
            case CREDIT -> stream.credit(message.getCredit().getMark());
            case FETCH -> stream.fetch(message.getFetch());
            case LOGIN -> throw new ProtocolException("a second Login came");
            case KIND_NOT_SET -> throw new ProtocolException("a message is of no kind that this server knows");
        }
    }

    void resume() {
        stream.resume();
    }

    void close() {
        stream.close();
        cancelDeadline();
        gate.whereabouts().leave(stream, name);
    }

    private boolean isForAnotherWorld(ClientMessage message) {
        return (message.hasMove() || message.hasTeleport() || message.hasEdit() || message.hasGameRequest())
                && !stream.isOnVisit(message.getVisit());
    }

    private void travel(Destination destination, Arrival arrival) {
        World next = gate.directory().local(destination.world());
        if (!gate.directory().worldNames().contains(destination.world())) {
            stream.disconnect(Disconnect.Reason.UNKNOWN_WORLD, "the player was sent to a world that does not exist");
        } else if (next == null) {
            setDeadline();
            gate.whereabouts().emigrate(stream, name, destination);
        } else if (gate.whereabouts().isCurrent(stream, name)) {
            world = next;
            enter(arrival);
        }
    }

    /** For any thread. The redirect follows all that the last world had to tell, such as the results of edits. */
    private void sendAfter(String world, Arrival arrival) {
        var unused = gate.directory()
                .find(world)
                .thenAccept(place -> stream.audience()
                        .deliver(List.of(() -> link.turnAway(gate.sendAfter(place, world, arrival, isPlaying())))));
    }

    private void setDeadline() {
        cancelDeadline();
        arrivalDeadline = thread.schedule(this::giveUpIfNotThere, ARRIVAL_TIMEOUT_SECONDS, TimeUnit.SECONDS);
    }

    private void giveUpIfNotThere() {
        if (stream.isBetweenWorlds()) {
            stream.disconnect(Disconnect.Reason.OVERLOADED, "the player's record was not handed over in time");
        }
    }

    private void cancelDeadline() {
        if (arrivalDeadline != null) {
            arrivalDeadline.cancel(false);
        }
    }

    private void edit(Edit edit) {
        if (edit.getChangesCount() == 0 || edit.getChangesCount() > Protocol.MAX_CHANGES_PER_EDIT) {
            refuse(
                    edit.getId(),
                    EditResult.Status.BAD_SIZE,
                    "an edit has 1 to " + Protocol.MAX_CHANGES_PER_EDIT + " changes");
        } else if (!world.edit(stream, edit.getId(), BlockEdit.from(edit))) {
            refuse(edit.getId(), EditResult.Status.STORAGE_UNAVAILABLE, "the server is too busy");
        }
    }

    private void refuse(long id, EditResult.Status status, String detail) {
        stream.send(new EditOutcome(status, detail).answerTo(id).build());
    }

    /** These have no refusal of their own, and to drop one in silence would leave the client in the wrong place. */
    private void taken(boolean taken) {
        if (!taken) {
            stream.disconnect(Disconnect.Reason.OVERLOADED, "the server is too busy");
        }
    }
}
