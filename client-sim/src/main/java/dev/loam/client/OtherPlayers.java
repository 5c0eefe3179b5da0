package dev.loam.client;

import com.google.protobuf.ByteString;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.PlayerStates;
import dev.loam.protocol.Position;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.v1.Crowd;
import dev.loam.protocol.v1.PlayerEntered;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The players and entities that one client sees. Its event loop writes, and any thread may read. */
final class OtherPlayers {
    private static final int MAX_PLAYERS = 1 << 16;
    private static final int MAX_NAME_CHARS = 256;
    private static final int MAX_ENTITIES = 1 << 20;
    private static final int MAX_ENTITY_BYTES = 2048;

    private final Map<Integer, OtherPlayer> byId = new ConcurrentHashMap<>();

    private final Map<Integer, SeenEntity> entities = new ConcurrentHashMap<>();

    Collection<SeenEntity> entities() {
        return Collections.unmodifiableCollection(entities.values());
    }

    Map<Integer, OtherPlayer> view() {
        return Collections.unmodifiableMap(byId);
    }

    void apply(Crowd crowd, Geometry geometry, ClientListener listener) {
        if (crowd.getStates().size() % PlayerStates.BYTES != 0) {
            throw new ProtocolException("a Crowd message ends within a player's state");
        }
        crowd.getLeftList().forEach(id -> leave(id, listener));
        Map<Integer, String> entering = new HashMap<>();
        Map<Integer, PlayerEntered> enteringEntities = new HashMap<>();
        for (PlayerEntered entered : crowd.getEnteredList()) {
            leave(entered.getId(), listener);
            if (entered.getEntity() != 0) {
                enteringEntities.put(entered.getId(), entered);
                if (entities.size() + enteringEntities.size() > MAX_ENTITIES
                        || entered.getSerializedSize() > MAX_ENTITY_BYTES) {
                    throw new ProtocolException("a Crowd message has too many entities, or too large a one");
                }
                continue;
            }
            entering.put(entered.getId(), entered.getName());
            if (byId.size() + entering.size() > MAX_PLAYERS || entered.getName().length() > MAX_NAME_CHARS) {
                throw new ProtocolException("a Crowd message has too many players, or too long a name");
            }
        }
        BlockPos anchor = BlockPos.from(crowd.getAnchor());
        ByteBuffer states = crowd.getStates().asReadOnlyByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        while (states.hasRemaining()) {
            long head = states.getLong();
            long place = states.getLong();
            Integer id = PlayerStates.playerId(head);
            Position position = geometry.wrap(PlayerStates.position(head, place, anchor));
            OtherPlayer known = byId.get(id);
            String name = known != null ? known.name() : entering.remove(id);
            // A state for a player who has not entered has no name to show, and is skipped.
            if (name != null) {
                OtherPlayer player = new OtherPlayer(id, name, position);
                byId.put(id, player);
                if (known == null) {
                    listener.onPlayerEntered(player);
                }
                listener.onPlayerMoved(player);
            } else {
                moveEntity(id, enteringEntities.remove(id), position, listener);
            }
        }
        if (!entering.isEmpty() || !enteringEntities.isEmpty()) {
            throw new ProtocolException("a player entered without a state");
        }
        listener.onCrowd();
    }

    void clear(ClientListener listener) {
        byId.keySet().forEach(id -> leave(id, listener));
        entities.keySet().forEach(id -> leave(id, listener));
    }

    private void moveEntity(int id, @Nullable PlayerEntered entered, Position to, ClientListener listener) {
        SeenEntity known = entities.get(id);
        SeenEntity entity;
        if (entered != null) {
            Map<String, ByteString> data = new HashMap<>();
            entered.getDataList().forEach(datum -> data.put(datum.getKey(), datum.getValue()));
            entity = new SeenEntity(entered.getEntity(), entered.getName(), to, Map.copyOf(data));
        } else if (known != null) {
            entity = new SeenEntity(known.id(), known.kind(), to, known.data());
        } else {
            return;
        }
        entities.put(id, entity);
        listener.onEntityMoved(entity);
    }

    private void leave(int id, ClientListener listener) {
        SeenEntity entity = entities.remove(id);
        if (entity != null) {
            listener.onEntityLeft(entity);
        }
        OtherPlayer gone = byId.remove(id);
        if (gone != null) {
            listener.onPlayerLeft(gone);
        }
    }
}
