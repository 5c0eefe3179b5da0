package dev.loam.server.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.server.storage.format.StoredBan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The names that may not log in, each with a reason. {@link #reasonFor} never blocks, and knows of another server's
 * change only after {@link #refresh}. Changes return once they are durable.
 */
public final class BanList {
    private final WorldStore store;
    private final Map<String, String> reasons = new ConcurrentHashMap<>();

    public BanList(WorldStore store) throws StorageException {
        this.store = store;
        reasons.putAll(all());
    }

    public Optional<String> reasonFor(String name) {
        return Optional.ofNullable(reasons.get(name));
    }

    public SortedMap<String, String> all() throws StorageException {
        SortedMap<String, String> stored = new TreeMap<>();
        store.scan(Table.BAN, new byte[0], (key, value) -> stored.put(new String(key, UTF_8), reason(key, value)));
        return stored;
    }

    public synchronized void refresh(String name) throws StorageException {
        byte[] key = Keys.player(name);
        byte[] value = store.read(Table.BAN, List.of(key)).get(0);
        if (value == null) {
            reasons.remove(name);
        } else {
            reasons.put(name, reason(key, value));
        }
    }

    public synchronized void ban(String name, String reason) throws StorageException {
        StoredBan ban = StoredBan.newBuilder().setReason(reason).build();
        store.write(List.of(Envelope.put(Table.BAN, Keys.player(name), ban)));
        reasons.put(name, reason);
    }

    /** Returns whether the name was banned. */
    public synchronized boolean unban(String name) throws StorageException {
        refresh(name);
        if (reasons.containsKey(name)) {
            store.write(List.of(Write.delete(Table.BAN, Keys.player(name))));
        }
        return reasons.remove(name) != null;
    }

    /** A damaged record still bans. */
    private static String reason(byte[] key, byte[] value) {
        try {
            return Envelope.open(key, value, StoredBan.parser()).getReason();
        } catch (CorruptionException e) {
            return "the record of this ban is damaged";
        }
    }
}
