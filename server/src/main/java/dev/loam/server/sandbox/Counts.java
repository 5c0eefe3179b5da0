package dev.loam.server.sandbox;

import dev.loam.server.api.Data;
import dev.loam.server.api.Key;

/** Numbers that are stored only while they are above 0. */
final class Counts {
    private Counts() {}

    static long get(Data data, Key<Long> key) {
        return data.get(key).orElse(0L);
    }

    static void add(Data data, Key<Long> key, long change) {
        long count = get(data, key) + change;
        if (count > 0) {
            data.set(key, count);
        } else {
            data.remove(key);
        }
    }
}
