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
import dev.loam.server.world.EditOutcome;
import dev.loam.server.world.World;

/** A player who has logged in. Turns each of their messages into a call on the world or on their stream. */
final class Session {
    private final World world;
    private final PlayerStream stream;
    private final String name;

    Session(World world, PlayerStream stream, Arrival arrival) {
        this.world = world;
        this.stream = stream;
        name = arrival.name();
        world.join(stream, arrival);
    }

    String name() {
        return name;
    }

    boolean isPlaying() {
        return stream.isWelcomed();
    }

    /** Throws {@link ProtocolException} for a message that is malformed or out of place. */
    void handle(ClientMessage message) {
        switch (message.getKindCase()) {
            case MOVE ->
                taken(world.move(
                        stream,
                        Position.from(message.getMove().getPose()),
                        message.getMove().getCorrection()));
            case TELEPORT ->
                taken(world.teleport(stream, Position.from(message.getTeleport().getPose())));
            case SET_VIEW_DISTANCE ->
                taken(world.setViewDistance(stream, message.getSetViewDistance().getDistance()));
            case EDIT -> edit(message.getEdit());
            case PING ->
                stream.send(ServerMessage.newBuilder()
                        .setPong(Pong.newBuilder().setId(message.getPing().getId()))
                        .build());
            case CREDIT -> stream.credit(message.getCredit().getMark());
            case LOGIN -> throw new ProtocolException("a second Login came");
            case KIND_NOT_SET -> throw new ProtocolException("a message is of no kind that this server knows");
        }
    }

    void resume() {
        stream.resume();
    }

    void close() {
        stream.close();
        world.leave(stream);
    }

    private void edit(Edit edit) {
        if (edit.getChangesCount() == 0 || edit.getChangesCount() > Protocol.MAX_CHANGES_PER_EDIT) {
            refuse(edit, EditResult.Status.BAD_SIZE, "an edit has 1 to " + Protocol.MAX_CHANGES_PER_EDIT + " changes");
        } else if (!world.edit(stream, edit.getId(), BlockEdit.from(edit))) {
            refuse(edit, EditResult.Status.STORAGE_UNAVAILABLE, "the server is too busy");
        }
    }

    private void refuse(Edit edit, EditResult.Status status, String detail) {
        stream.send(new EditOutcome(status, detail).answerTo(edit.getId()).build());
    }

    /** These have no refusal of their own, and to drop one in silence would leave the client in the wrong place. */
    private void taken(boolean taken) {
        if (!taken) {
            stream.disconnect(Disconnect.Reason.OVERLOADED, "the server is too busy");
        }
    }
}
