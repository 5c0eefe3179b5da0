package dev.loam.bench.rig;

/** The ways in which a server is started. */
public enum Setup {
    /** Generated hills. */
    HILLS,
    /** As {@link #HILLS}, over TLS. Only Loam has it. */
    HILLS_TLS,
    /** As {@link #HILLS}, with the JVM accounting for its own native memory. */
    HILLS_WEIGHED,
    /** Flat ground, on which players see each other. */
    CROWD,
    /** Terrain from the server's own store, which is dropped from memory as soon as nobody sees it. */
    STORED,
    /** Terrain from the server's own store, with the JVM accounting for its own native memory. */
    STORED_WEIGHED,
    /** Loam with nothing set but its seed and its ports. */
    DEFAULTS;

    public boolean isStored() {
        return this == STORED || this == STORED_WEIGHED;
    }

    public boolean isWeighed() {
        return this == HILLS_WEIGHED || this == STORED_WEIGHED;
    }

    public String generator() {
        if (isStored()) {
            return "void";
        }
        return this == CROWD ? "flat" : "hills";
    }
}
