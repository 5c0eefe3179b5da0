package dev.loam.protocol;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** What a token lets a player do, beyond walking and looking. */
public enum Scope {
    EDIT,
    FLY,
    TELEPORT;

    private final String wireName = name().toLowerCase(Locale.ROOT);

    /** The name in tokens and messages. */
    public String wireName() {
        return wireName;
    }

    public static Optional<Scope> named(String wireName) {
        return Arrays.stream(values()).filter(s -> s.wireName.equals(wireName)).findFirst();
    }
}
