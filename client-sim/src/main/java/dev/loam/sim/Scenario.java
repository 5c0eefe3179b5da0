package dev.loam.sim;

import java.util.Arrays;
import java.util.Locale;

/** What a group of bots does. */
enum Scenario {
    JOIN(120),
    CROWD(30),
    FLY(30),
    TELEPORT(30),
    BUILD(30),
    VERIFY(600),
    STALL(45);

    /** Joiners, verifiers and stallers end sooner if all goes well. */
    final int defaultSeconds;

    Scenario(int defaultSeconds) {
        this.defaultSeconds = defaultSeconds;
    }

    static Scenario named(String name) {
        return Arrays.stream(values())
                .filter(scenario -> scenario.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "there is no scenario '" + name + "': choose from " + Arrays.toString(values())));
    }

    boolean endsByItself() {
        return this == JOIN || this == VERIFY;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
