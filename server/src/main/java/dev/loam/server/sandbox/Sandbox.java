package dev.loam.server.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.server.api.GameModule;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Refusal;
import dev.loam.server.api.Setup;

/** The bundled game, in parts that each show a few of the API's mechanisms. None changes anything until somebody acts. */
public final class Sandbox implements GameModule {
    record Settings(
            int clockTicks,
            int maxCreatures,
            int creaturesPerPlayer,
            int loadersPerPlayer,
            int maxCamps,
            String greeting,
            boolean solidBlocks) {
        Settings {
            if (clockTicks < 2 || clockTicks > 1_000_000) {
                throw new IllegalArgumentException("clock_ticks must be from 2 to 1000000");
            }
            if (creaturesPerPlayer < 0 || creaturesPerPlayer > 1000) {
                throw new IllegalArgumentException("creatures_per_player must be from 0 to 1000");
            }
            if (greeting.length() > 1000) {
                throw new IllegalArgumentException("greeting must be at most 1000 characters");
            }
            if (maxCreatures < 0 || loadersPerPlayer < 0 || maxCamps < 0) {
                throw new IllegalArgumentException("a limit cannot be negative");
            }
        }
    }

    @Override
    public String name() {
        return "sandbox";
    }

    @Override
    public void setUp(Setup setup) {
        Settings settings = setup.settings(new Settings(10, 256, 16, 16, 16, "", false));
        Water water = Water.addTo(setup);
        Sand.addTo(setup, water);
        Circuits.addTo(setup, settings.clockTicks());
        Chests.addTo(setup);
        ChunkLoaders.addTo(setup, settings.loadersPerPlayer());
        Camps.addTo(setup, settings.maxCamps());
        Travel.addTo(setup);
        Creatures.addTo(setup);
        Herds.addTo(setup, settings.maxCreatures(), settings.creaturesPerPlayer());
        Places.addTo(setup);
        Census.addTo(setup);
        setup.generator("islands", seed -> new Islands(setup, seed));
        if (!settings.greeting().isEmpty()) {
            byte[] greeting = settings.greeting().getBytes(UTF_8);
            setup.onJoin((world, player) -> player.send("sandbox:greeting", greeting));
        }
        if (settings.solidBlocks()) {
            setup.beforeMove((world, player, to) -> {
                int block = world.isLoaded(to.block().chunk()) ? world.block(to.block()) : GameWorld.OUTSIDE;
                if (block != GameWorld.OUTSIDE && water.level(block) < 0) {
                    throw new Refusal("there is a block in the way");
                }
            });
        }
    }
}
