package dev.loam.server.world;

import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.ServerMessage;

/** How an edit ended, with words for people unless it was committed. */
public record EditOutcome(EditResult.Status status, String detail) {
    static final EditOutcome COMMITTED = new EditOutcome(EditResult.Status.COMMITTED, "");

    public ServerMessage.Builder answerTo(long editId) {
        return ServerMessage.newBuilder()
                .setEditResult(
                        EditResult.newBuilder().setId(editId).setStatus(status).setDetail(detail));
    }
}
