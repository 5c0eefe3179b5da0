package dev.loam.bench.loam;

import dev.loam.bench.rig.Contender;
import dev.loam.bench.rig.Setup;
import dev.loam.bench.rig.Terrain;
import dev.loam.bench.rig.Workshop;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Starts Loam as a user does, on its defaults apart from what must match Minestom. Owned by the main thread. */
public final class Loam implements Contender {
    public static final String NAME = "loam";

    /** The circle that holds as many players as the square of 11 × 11 columns in which Minestom shows them. */
    private static final int CROWD_SIGHT_BLOCKS = 100;

    private final Workshop workshop;
    private final Site stored;
    private int starts;

    public Loam(Workshop workshop) {
        this.workshop = workshop;
        stored = new Site(workshop.project(), workshop.scratch().resolve("loam-stored"), workshop.logs(), Map.of());
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public LoamServer start(Setup setup) throws IOException {
        if (starts++ == 0) {
            stored.build();
        }
        if (setup.isStored() && !Files.exists(stored.data())) {
            store(setup);
        }
        String options =
                System.getenv().getOrDefault("JAVA_OPTS", "") + " " + String.join(" ", workshop.jvmOptions(setup));
        Site site = setup.isStored() ? stored : stored.in("loam-" + starts);
        return site.with(Map.of("JAVA_OPTS", options)).serve(settings(setup));
    }

    private void store(Setup setup) throws IOException {
        stored.serve(settings(setup)).close(); // Creates the world with the settings that it pins.
        workshop.tile().write(stored.file("tiles.chunks.gz"), stored.file("blocks.txt"), workshop.tileCopies());
        stored.run("loam import tiles.chunks.gz --blocks blocks.txt");
    }

    private static String[] settings(Setup setup) {
        List<String> settings = new ArrayList<>(List.of("world.seed=" + Terrain.SEED));
        if (setup != Setup.DEFAULTS) {
            settings.add("world.generator=" + setup.generator());
            settings.add("world.min_y=" + Terrain.MIN_Y);
            settings.add("world.max_y=" + Terrain.MAX_Y);
        }
        switch (setup) {
            case HILLS_TLS -> settings.add("tls.mode=on");
            case CROWD -> settings.add("visibility.distance=" + CROWD_SIGHT_BLOCKS);
            case STORED -> settings.addAll(List.of("loading.cache_size=0", "spawn.keep_loaded=false"));
            default -> {}
        }
        return settings.toArray(String[]::new);
    }
}
