package dev.loam.bench.loam;

import dev.loam.bench.rig.Contender;
import dev.loam.bench.rig.Jvm;
import dev.loam.bench.rig.Setup;
import dev.loam.bench.rig.Terrain;
import dev.loam.bench.rig.Workshop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts Loam as a user does, on its defaults apart from what must match Minestom. Owned by the main thread. */
public final class Loam implements Contender {
    public static final String NAME = "loam";

    /** The circle that holds as many players as the square of 11 × 11 columns in which Minestom shows them. */
    private static final int CROWD_SIGHT_BLOCKS = 100;

    private final Workshop workshop;
    private final Path stored;
    private boolean built;

    public Loam(Workshop workshop) {
        this.workshop = workshop;
        stored = workshop.scratch().resolve("loam-stored");
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public LoamServer start(Setup setup) throws IOException {
        if (!built) {
            // The launcher builds what is stale, which is no part of a server's start.
            run(List.of("--help"));
            built = true;
        }
        if (setup.isStored() && !Files.exists(stored)) {
            store(setup);
        }
        return serve(setup, setup.isStored() ? stored : workshop.newFolder(NAME), workshop.jvmOptions(setup));
    }

    private void store(Setup setup) throws IOException {
        serve(setup, stored, List.of()).jvm().close(); // Creates the world with the settings that it pins.
        Path folder = workshop.newFolder("tiles");
        Path terrain = folder.resolve("tiles.chunks.gz");
        Path blocks = folder.resolve("blocks.txt");
        workshop.tile().write(terrain, blocks, workshop.tileCopies());
        run(List.of("import", terrain.toString(), "--blocks", blocks.toString(), "--data", stored.toString()));
    }

    private LoamServer serve(Setup setup, Path data, List<String> jvmOptions) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("serve", "--data", data.toString()));
        settings(setup).forEach(setting -> arguments.addAll(List.of("--set", setting)));
        ProcessBuilder command = launcher(arguments);
        command.environment().merge("JAVA_OPTS", String.join(" ", jvmOptions), (old, more) -> old + " " + more);
        return new LoamServer(new Jvm(command, workshop.log(NAME), false), data, workshop);
    }

    private static List<String> settings(Setup setup) {
        List<String> settings = new ArrayList<>(
                List.of("network.port=0", "network.websocket_port=0", "ops.port=0", "world.seed=" + Terrain.SEED));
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
        return settings;
    }

    private void run(List<String> arguments) throws IOException {
        try (Jvm command = new Jvm(launcher(arguments), workshop.log(NAME), false)) {
            command.awaitSuccess();
        }
    }

    private ProcessBuilder launcher(List<String> arguments) {
        ProcessBuilder command =
                new ProcessBuilder(workshop.project().resolve("bin/loam").toString());
        command.command().addAll(arguments);
        return command;
    }
}
