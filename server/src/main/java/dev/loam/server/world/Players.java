package dev.loam.server.world;

import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.Correction;
import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.GameRequest;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.protocol.v1.Welcome;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.world.game.Game;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The players who are in the world, and what follows from each thing that they do. */
final class Players {
    private static final EditOutcome GONE =
            new EditOutcome(EditResult.Status.NOT_IN_VIEW, "the player has left that world");

    private final WorldContext context;
    private final WorldRules rules;
    private final Views views;
    private final Crowd crowd;
    private final PlayerRecords records;
    private final Edits edits;
    private final Map<Client, Player> players = new LinkedHashMap<>();
    private final Allowances allowances = new Allowances();

    private final Game game;
    private final GameHost host;

    Players(
            WorldContext context,
            WorldRules rules,
            Views views,
            Crowd crowd,
            PlayerRecords records,
            Edits edits,
            Game game,
            GameHost host) {
        this.game = game;
        this.host = host;
        this.context = context;
        this.rules = rules;
        this.views = views;
        this.crowd = crowd;
        this.records = records;
        this.edits = edits;
    }

    Collection<Player> all() {
        return players.values();
    }

    /** Null for a client that has been dropped and does not know it yet. */
    @Nullable
    Player of(Client client) {
        return players.get(client);
    }

    /** {@link #greet} must follow, once the player's record can be saved. */
    Player add(Client client, Arrival arrival, Position position, List<StateEntry> data) {
        Player player = new Player(
                client,
                arrival,
                crowd.takeId(),
                position,
                context.nowNanos(),
                allowances.take(arrival.name(), context.nowNanos()),
                data,
                made -> game.seat(host.seat(made), data));
        players.put(client, player);
        views.measure(player);
        context.outbox().send(client, ServerMessage.newBuilder().setWelcome(welcome(player)));
        views.open(player);
        crowd.add(player);
        return player;
    }

    void greet(Player player) {
        game.greet(player.inGame);
    }

    void remove(Client client) {
        Player player = players.remove(client);
        if (player != null) {
            game.leave(player.inGame);
            views.close(player);
            crowd.remove(player);
            records.left(player);
            allowances.keep(player.name(), player.allowances, context.nowNanos());
        }
    }

    void move(Player player, Position to, int correctionsSeen) {
        if (correctionsSeen == player.corrections && !to.equals(player.position)) {
            String refusal = rules.checkMove(player, to);
            placeOrCorrect(player, to, refusal != null ? refusal : game.checkMove(player.inGame, to));
        }
    }

    void teleport(Player player, Position to, int correctionsSeen) {
        if (correctionsSeen != player.corrections) {
            return;
        }
        String refusal = rules.checkTeleport(player, to);
        refusal = refusal != null ? refusal : game.checkMove(player.inGame, to);
        if (refusal == null) {
            player.viewMovedAt = to;
        }
        placeOrCorrect(player, to, refusal);
    }

    /** Moves a player who did not ask for it, and tells them. */
    void place(Player player, Position to) {
        player.viewMovedAt = to;
        moveTo(player, to);
        correct(player, "the server moved the player");
    }

    void setViewDistance(Player player, int distance) {
        player.wantedViewDistance = distance;
        views.resize(player);
    }

    void tellLimits() {
        ServerMessage.Builder message = ServerMessage.newBuilder().setLimits(rules.limits());
        players.keySet().forEach(client -> context.outbox().send(client, message));
    }

    /** Brings every view to the size that is now allowed. */
    void resizeViews() {
        for (Player player : players.values()) {
            if (!views.reachOf(player).equals(player.reach)) {
                views.resize(player);
            }
        }
    }

    void edit(Client client, long editId, BlockEdit edit) {
        Player player = players.get(client);
        if (player == null) {
            answer(client, editId, GONE);
            return;
        }
        EditOutcome refusal = rules.checkEdit(player, edit);
        if (refusal != null) {
            answer(player.client, editId, refusal);
        } else {
            // By name, so that an edit after reconnecting cannot overtake one from before.
            edits.submit(player.name(), player.inGame, edit, outcome -> answer(player.client, editId, outcome));
        }
    }

    void request(Client client, GameRequest request) {
        Player player = players.get(client);
        if (player == null) {
            answer(client, request.getId(), GONE);
            return;
        }
        edits.commit(
                () -> game.request(player.inGame, request.getChannel(), request.getPayload()),
                outcome -> answer(player.client, request.getId(), outcome));
    }

    private void answer(Client client, long editId, EditOutcome outcome) {
        context.metrics().countEdit(outcome.status());
        context.outbox().send(client, outcome.answerTo(editId));
    }

    private void placeOrCorrect(Player player, Position to, @Nullable String refusal) {
        if (refusal == null) {
            moveTo(player, to);
        } else {
            context.metrics().corrections.increment();
            correct(player, refusal);
        }
    }

    private void moveTo(Player player, Position to) {
        boolean sameChunk = to.block().chunk().equals(player.position.block().chunk());
        player.position = to;
        if (!sameChunk) {
            views.follow(player);
        }
        crowd.moved(player);
        records.moved(player);
    }

    private void correct(Player player, String why) {
        Correction.Builder correction = Correction.newBuilder()
                .setNumber(++player.corrections)
                .setPose(player.position.toWire())
                .setDetail(why);
        context.outbox().send(player.client, ServerMessage.newBuilder().setCorrection(correction));
    }

    private Welcome.Builder welcome(Player player) {
        return Welcome.newBuilder()
                .setProtocolVersion(Protocol.VERSION)
                .setPlayerId(player.id)
                .setPlayerName(player.name())
                .addAllScopes(player.arrival.scopes().stream()
                        .sorted()
                        .map(Scope::wireName)
                        .toList())
                .setPose(player.position.toWire())
                .setWorld(rules.info())
                .setViewDistance(player.reach.toWire())
                .setRendering(player.rendering)
                .setLimits(rules.limits());
    }
}
