package dev.loam.server.storage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** A world's block names and their ids. Names are only ever added, and only before the world starts to run. */
public final class BlockTable {
    private static final int MAX_BLOCKS = 1 << Character.SIZE;
    private static final int MAX_NAME_LENGTH = 100;

    private static final List<String> ALWAYS = List.of("air", "stone", "dirt", "grass", "sand", "water");

    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> ids = new HashMap<>();

    /** The stored names, which are none for a new world, and those that every world has. */
    public BlockTable(List<String> stored) {
        stored.forEach(this::register);
        ALWAYS.forEach(this::register);
    }

    /** The name's id, which is new if the name is. Throws {@link IllegalArgumentException} for an unfit name. */
    public int register(String name) {
        Integer known = ids.get(name);
        if (known != null) {
            return known;
        }
        requireFit(name);
        if (names.size() == MAX_BLOCKS) {
            throw new IllegalArgumentException("a world has at most " + MAX_BLOCKS + " kinds of block");
        }
        ids.put(name, names.size());
        names.add(name);
        return names.size() - 1;
    }

    public static void requireFit(String name) {
        if (name.isEmpty() || name.length() > MAX_NAME_LENGTH || !name.chars().allMatch(c -> c > ' ' && c <= '~')) {
            throw new IllegalArgumentException(
                    "a block's name is 1 to " + MAX_NAME_LENGTH + " printable ASCII characters, without spaces");
        }
    }

    public OptionalInt idOf(String name) {
        Integer id = ids.get(name);
        return id == null ? OptionalInt.empty() : OptionalInt.of(id);
    }

    /** Each name, at the index of its id. */
    public List<String> names() {
        return List.copyOf(names);
    }
}
