package dev.loam.server.world.game;

import com.google.protobuf.ByteString;
import dev.loam.server.api.Data;
import dev.loam.server.api.Key;
import dev.loam.server.storage.StateEntries;
import dev.loam.server.storage.format.StateEntry;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The data of one holder, by key; for a chunk, that of its blocks too. */
final class Shelf {
    static final int MAX_VALUE_BYTES = 64 << 10;

    private final Stage stage;
    private final Owner owner;
    private final int maxBytes;
    private final Int2ObjectMap<Map<String, StateEntry>> byBlock = new Int2ObjectOpenHashMap<>(1);
    private int bytes;
    private int sharedBytes;

    /** Whoever stores the entries. */
    interface Owner {
        /** Throws if the entry cannot be taken. */
        void admit(StateEntry entry);

        /** Told of each change, in order, once its callback has succeeded. */
        void changed(StateEntry entry);
    }

    Shelf(Stage stage, int maxBytes, Owner owner) {
        this.stage = stage;
        this.maxBytes = maxBytes;
        this.owner = owner;
    }

    /** Takes in what was stored. */
    void restore(StateEntry entry) {
        put((int) entry.getNumber(), entry.getName(), entry);
    }

    int memoryBytes() {
        return bytes;
    }

    /** The holder's own entries. */
    List<StateEntry> entries() {
        return List.copyOf(of(StateEntries.NO_BLOCK).values());
    }

    /** Throws if the entry would have the holder share more than so many bytes of keys and values. */
    void requireRoomToShare(StateEntry entry, int maxSharedBytes, String holder) {
        if (entry.getShared() && !entry.getRemoved()) {
            int others = sharedBytes - sharedBytes(of(StateEntries.NO_BLOCK).get(entry.getName()));
            if (others + sharedBytes(entry) > maxSharedBytes) {
                throw new IllegalStateException(holder + " may share " + maxSharedBytes + " bytes of keys and values");
            }
        }
    }

    void clear(int block) {
        if (byBlock.containsKey(block)) {
            List.copyOf(of(block).values()).forEach(entry -> change(entry, removal(entry)));
        }
    }

    /** The data of a block, or with {@link StateEntries#NO_BLOCK} of the holder. */
    Data view(int block) {
        return new Data() {
            @Override
            public <T> Optional<T> get(Key<T> key) {
                return Optional.ofNullable(find(key))
                        .map(entry -> key.decode(entry.getValue().toByteArray()));
            }

            @Override
            public <T> void set(Key<T> key, T value) {
                StateEntry entry = StateEntry.newBuilder()
                        .setNumber(block)
                        .setName(key.name())
                        .setShared(key.isShared())
                        .setValue(ByteString.copyFrom(key.encode(value)))
                        .build();
                replace(find(key), entry);
            }

            @Override
            public void remove(Key<?> key) {
                StateEntry old = find(key);
                if (old != null) {
                    change(old, removal(old));
                }
            }

            private @Nullable StateEntry find(Key<?> key) {
                stage.requireCallback();
                return of(block).get(key.name());
            }
        };
    }

    private void replace(@Nullable StateEntry old, StateEntry entry) {
        if (entry.equals(old)) {
            return;
        }
        stage.requireRoom();
        if (entry.getValue().size() > MAX_VALUE_BYTES || bytes - size(old) + size(entry) > maxBytes) {
            throw new IllegalStateException("there is no room for %s: a value may have %d bytes, and all here %d"
                    .formatted(entry.getName(), MAX_VALUE_BYTES, maxBytes));
        }
        if (old != null && old.getShared() && !entry.getShared()) {
            // Clients hear nothing of the private value, so they must hear that the shared one is gone.
            owner.admit(entry);
            change(old, removal(old));
        }
        change(old, entry);
    }

    private void change(@Nullable StateEntry old, StateEntry entry) {
        int block = (int) entry.getNumber();
        owner.admit(entry);
        stage.onUndo(() -> put(block, entry.getName(), old));
        stage.onKeep(() -> owner.changed(entry));
        put(block, entry.getName(), entry.getRemoved() ? null : entry);
    }

    private void put(int block, String name, @Nullable StateEntry entry) {
        Map<String, StateEntry> values = byBlock.computeIfAbsent(block, key -> new TreeMap<>());
        StateEntry old = entry == null ? values.remove(name) : values.put(name, entry);
        bytes += size(entry) - size(old);
        sharedBytes += sharedBytes(entry) - sharedBytes(old);
        if (values.isEmpty()) {
            byBlock.remove(block);
        }
    }

    private Map<String, StateEntry> of(int block) {
        return byBlock.getOrDefault(block, Map.of());
    }

    private static StateEntry removal(StateEntry entry) {
        return entry.toBuilder().clearValue().setRemoved(true).build();
    }

    private static int size(@Nullable StateEntry entry) {
        return entry == null ? 0 : StateEntries.memoryBytes(entry);
    }

    private static int sharedBytes(@Nullable StateEntry entry) {
        return entry == null || !entry.getShared()
                ? 0
                : entry.getName().length() + entry.getValue().size();
    }
}
