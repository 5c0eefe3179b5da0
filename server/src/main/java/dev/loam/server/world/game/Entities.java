package dev.loam.server.world.game;

import dev.loam.protocol.Position;
import dev.loam.protocol.v1.PlayerEntered;
import dev.loam.server.api.Entity;
import dev.loam.server.storage.StateEntries;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.storage.format.StoredEntry;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The entities of loaded chunks. One that crosses a border leaves one chunk's state and enters the other's in the same
 * commit. Clients see it move only once that commit is durable.
 */
final class Entities {
    private static final int MAX_PER_CHUNK = 4096;

    /** Ids start from the time, so that losing the record of the last one does not bring old ones back. */
    private static final int IDS_PER_MILLISECOND = 1024;

    final Game game;

    private final Host host;
    private final Long2ObjectMap<LiveEntity> byId = new Long2ObjectOpenHashMap<>();
    private final List<LiveEntity> unwritten = new ArrayList<>();
    private long lastId;
    private long storedLastId;
    private long memoryBytes;

    /** What clients are to see. No position hides the entity, and new looks show it anew. */
    private record Sight(
            LiveEntity entity,
            @Nullable Position position,
            @Nullable PlayerEntered looks) {}

    Entities(Game game) {
        this.game = game;
        host = game.host;
    }

    void restoreLastId(long id) {
        lastId = id;
        storedLastId = id;
    }

    void restore(LiveChunk chunk, StateEntry poses, List<StateEntry> entries) {
        Long2ObjectMap<StateEntry> records = new Long2ObjectOpenHashMap<>();
        entries.stream()
                .filter(entry -> entry.getKind() == StateEntry.Kind.ENTITY)
                .forEach(entry -> records.put(entry.getNumber(), entry));
        for (int i = 0; i < poses.getWordsCount(); i += StateEntries.WORDS_PER_POSE) {
            long id = (long) poses.getWords(i) << Integer.SIZE | Integer.toUnsignedLong(poses.getWords(i + 1));
            StateEntry record = records.get(id);
            // Either lack takes a lost journal entry or a repaired chunk, and must not keep the rest from loading.
            if (record != null && !byId.containsKey(id)) {
                LiveEntity entity = new LiveEntity(this, id, record.getName(), position(chunk, poses, i));
                record.getDataList().forEach(entry -> entity.shelf().restore(entry));
                put(entity, chunk, entity.position);
                entity.storedIn = chunk;
                entity.figure = host.show(entity.looks(), entity.position);
                recount(entity);
            }
        }
    }

    static StateEntry poses(LiveChunk chunk) {
        StateEntry.Builder poses = StateEntry.newBuilder()
                .setKind(StateEntry.Kind.POSES)
                .setRemoved(chunk.entities().isEmpty());
        for (LiveEntity entity : chunk.entities()) {
            Position at = entity.position;
            poses.addWords((int) (entity.id() >> Integer.SIZE))
                    .addWords((int) entity.id())
                    .addWords(at.block().voxelIndex())
                    .addWords(Float.floatToRawIntBits(at.fractionX()))
                    .addWords(Float.floatToRawIntBits(at.fractionY()))
                    .addWords(Float.floatToRawIntBits(at.fractionZ()))
                    .addWords(Float.floatToRawIntBits(at.yaw()))
                    .addWords(Float.floatToRawIntBits(at.pitch()));
        }
        return poses.build();
    }

    Optional<Entity> find(long id) {
        return Optional.ofNullable(byId.get(id));
    }

    Entity spawn(String kind, Position position) {
        LiveChunk chunk = game.chunks.require(position.block());
        int max = host.config().entities().max();
        if (!game.rules.entities.containsKey(kind)) {
            throw new IllegalArgumentException("no module has declared the entity " + kind);
        }
        if (byId.size() >= max || chunk.entities().size() >= MAX_PER_CHUNK) {
            throw new IllegalStateException("a chunk takes " + MAX_PER_CHUNK + " entities, and entities.max is " + max);
        }
        lastId = lastId == 0 ? host.now().toEpochMilli() * IDS_PER_MILLISECOND : lastId + 1;
        LiveEntity entity = new LiveEntity(this, lastId, kind, position);
        place(entity, chunk, position);
        return entity;
    }

    boolean move(LiveEntity entity, Position pose) {
        Position to = host.geometry().wrap(pose);
        LiveChunk chunk = game.chunks.find(to.block());
        if (chunk == null
                || chunk.isDamaged()
                || (chunk.cropped && !host.contains(to.block()))
                || (chunk != entity.chunk && chunk.entities().size() >= MAX_PER_CHUNK)) {
            return false;
        }
        if (!to.equals(entity.position)) {
            place(entity, chunk, to);
        }
        return true;
    }

    /** With no chunk, removes it. */
    void place(LiveEntity entity, @Nullable LiveChunk chunk, Position position) {
        LiveChunk oldChunk = entity.chunk;
        Position oldPosition = entity.position;
        game.stage.onUndo(() -> put(entity, oldChunk, oldPosition));
        game.stage.onKeep(() -> changed(entity));
        put(entity, chunk, position);
    }

    void changed(LiveEntity entity) {
        if (!entity.unwritten) {
            entity.unwritten = true;
            unwritten.add(entity);
        }
    }

    /** To be followed by the flush of the chunks. */
    void flush() {
        if (unwritten.isEmpty()) {
            return;
        }
        if (lastId != storedLastId) {
            storedLastId = lastId;
            host.write(StoredEntry.newBuilder()
                    .setEntry(StateEntry.newBuilder()
                            .setKind(StateEntry.Kind.LAST_ENTITY)
                            .setTime(lastId))
                    .build());
        }
        List<Sight> sights = new ArrayList<>(unwritten.size());
        unwritten.forEach(entity -> sights.add(write(entity)));
        unwritten.clear();
        host.whenDurable(() -> sights.forEach(this::show));
    }

    /** The chunk is clean, so clients have seen all that there is to see of its entities. */
    void unloaded(LiveChunk chunk) {
        if (chunk.entities != null) {
            for (LiveEntity entity : List.copyOf(chunk.entities)) {
                put(entity, null, entity.position);
                recount(entity);
                show(new Sight(entity, null, null));
            }
        }
    }

    long memoryBytes() {
        return memoryBytes;
    }

    private Sight write(LiveEntity entity) {
        LiveChunk from = entity.storedIn;
        LiveChunk to = entity.chunk;
        if (from != null && from != to) {
            from.entries.add(entity.record(true));
            posesChanged(from);
        }
        if (to != null) {
            if (from != to || entity.dataChanged) {
                to.entries.add(entity.record(false));
            }
            posesChanged(to);
        }
        Sight sight = new Sight(
                entity,
                to == null ? null : entity.position,
                from == null || entity.looksChanged ? entity.looks() : null);
        if (from != to || entity.dataChanged) {
            recount(entity);
        }
        entity.storedIn = to;
        entity.unwritten = false;
        entity.dataChanged = false;
        entity.looksChanged = false;
        return sight;
    }

    private void show(Sight sight) {
        LiveEntity entity = sight.entity;
        if (entity.figure != null && (sight.position == null || sight.looks != null)) {
            entity.figure.hide();
            entity.figure = null;
        }
        if (sight.position != null && sight.looks != null) {
            entity.figure = host.show(sight.looks, sight.position);
        } else if (sight.position != null && entity.figure != null) {
            entity.figure.moveTo(sight.position);
        }
    }

    private void put(LiveEntity entity, @Nullable LiveChunk chunk, Position position) {
        entity.position = position;
        LiveChunk old = entity.chunk;
        if (old == chunk) {
            return;
        }
        entity.chunk = chunk;
        if (old == null) {
            byId.put(entity.id(), entity);
        } else {
            old.entities().remove(entity);
            if (old.entities().isEmpty()) {
                game.entityTicks.review(old);
            }
        }
        if (chunk == null) {
            byId.remove(entity.id());
        } else {
            chunk.entities().add(entity);
            if (chunk.entities().size() == 1) {
                game.entityTicks.review(chunk);
            }
        }
    }

    private void posesChanged(LiveChunk chunk) {
        chunk.posesChanged = true;
        game.chunks.touch(chunk);
    }

    private void recount(LiveEntity entity) {
        memoryBytes += entity.memoryBytes() - entity.countedBytes;
        entity.countedBytes = entity.memoryBytes();
    }

    private static Position position(LiveChunk chunk, StateEntry poses, int first) {
        return new Position(
                chunk.pos.block(poses.getWords(first + 2)),
                Float.intBitsToFloat(poses.getWords(first + 3)),
                Float.intBitsToFloat(poses.getWords(first + 4)),
                Float.intBitsToFloat(poses.getWords(first + 5)),
                Float.intBitsToFloat(poses.getWords(first + 6)),
                Float.intBitsToFloat(poses.getWords(first + 7)));
    }
}
