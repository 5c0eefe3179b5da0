package dev.loam.server.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.server.storage.format.StoredBan;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** The names that may not log in, each with a reason. Lookups never block; changes return once they are durable. */
public final class BanList {
    private final WorldStore store;
    private final SortedMap<String, String> reasons = new ConcurrentSkipListMap<>();

    public BanList(WorldStore store) throws StorageException {
        this.store = store;
        store.scan(Table.BAN, new byte[0], (key, value) -> reasons.put(new String(key, UTF_8), reason(key, value)));
    }

    public Optional<String> reasonFor(String name) {
        return Optional.ofNullable(reasons.get(name));
    }

    public SortedMap<String, String> all() {
        return Collections.unmodifiableSortedMap(reasons);
    }

    public synchronized void ban(String name, String reason) throws StorageException {
        StoredBan ban = StoredBan.newBuilder().setReason(reason).build();
        store.write(List.of(Envelope.put(Table.BAN, Keys.player(name), ban)));
        reasons.put(name, reason);
    }

    /** Returns whether the name was banned. */
    public synchronized boolean unban(String name) throws StorageException {
        store.write(List.of(Write.delete(Table.BAN, Keys.player(name))));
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
