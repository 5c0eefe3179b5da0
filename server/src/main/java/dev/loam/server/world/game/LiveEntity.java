package dev.loam.server.world.game;

import dev.loam.protocol.Position;
import dev.loam.protocol.v1.PlayerEntered;
import dev.loam.server.api.Data;
import dev.loam.server.api.Entity;
import dev.loam.server.api.GameWorld;
import dev.loam.server.storage.StateEntries;
import dev.loam.server.storage.format.StateEntry;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One loaded entity: as the game has it, as it is stored, and as clients see it. */
final class LiveEntity implements Entity, Shelf.Owner {
    private static final int MAX_DATA_BYTES = 16 << 10;

    /** It goes to each player who comes near, for thousands of entities at once. */
    private static final int MAX_SHARED_BYTES = 128;

    private static final int BASE_BYTES = 600;

    private final Entities entities;
    private final long id;
    private final String kind;
    private @Nullable Shelf data;

    /** Null if its module is missing. */
    final @Nullable Hook<BiConsumer<GameWorld, Entity>> onTick;

    Position position;

    /** Null once it is removed or unloaded. */
    @Nullable
    LiveChunk chunk;

    /** Where the journal has it. */
    @Nullable
    LiveChunk storedIn;

    Host.@Nullable Figure figure;
    boolean unwritten;
    boolean dataChanged;
    boolean looksChanged;
    int countedBytes;
    long tickedIn = -1;

    LiveEntity(Entities entities, long id, String kind, Position position) {
        this.entities = entities;
        this.id = id;
        this.kind = kind;
        this.position = position;
        onTick = entities.game.rules.entities.get(kind);
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public String kind() {
        return kind;
    }

    @Override
    public Position position() {
        return position;
    }

    @Override
    public boolean moveTo(Position to) {
        requirePresent();
        return entities.move(this, to);
    }

    @Override
    public Data data() {
        return shelf().view(StateEntries.NO_BLOCK);
    }

    @Override
    public void remove() {
        requirePresent();
        entities.place(this, null, position);
    }

    @Override
    public void admit(StateEntry entry) {
        requirePresent();
        shelf().requireRoomToShare(entry, MAX_SHARED_BYTES, "an entity");
    }

    @Override
    public void changed(StateEntry entry) {
        dataChanged = true;
        looksChanged |= entry.getShared();
        entities.changed(this);
    }

    Shelf shelf() {
        if (data == null) {
            data = new Shelf(entities.game.stage, MAX_DATA_BYTES, this);
        }
        return data;
    }

    StateEntry record(boolean removed) {
        return StateEntry.newBuilder()
                .setKind(StateEntry.Kind.ENTITY)
                .setNumber(id)
                .setName(kind)
                .setRemoved(removed)
                .addAllData(removed ? List.of() : entries())
                .build();
    }

    PlayerEntered looks() {
        return PlayerEntered.newBuilder()
                .setEntity(id)
                .setName(kind)
                .addAllData(StateEntries.shared(entries()))
                .build();
    }

    int memoryBytes() {
        return chunk == null ? 0 : BASE_BYTES + (data == null ? 0 : data.memoryBytes());
    }

    private List<StateEntry> entries() {
        return data == null ? List.of() : data.entries();
    }

    private void requirePresent() {
        entities.game.stage.requireCallback();
        if (chunk == null) {
            throw new IllegalStateException("entity " + id + " has been removed or unloaded");
        }
    }
}
