package dev.loam.server.sandbox;

import dev.loam.server.api.GameModule;
import dev.loam.server.api.Setup;

/** Sand, water, circuits, chests, loaders, camps and creatures. None does anything until somebody acts. */
public final class Sandbox implements GameModule {
    record Settings(int clockTicks, int maxCreatures, int creaturesPerPlayer, int loadersPerPlayer, int maxCamps) {
        Settings {
            if (clockTicks < 2 || clockTicks > 1_000_000) {
                throw new IllegalArgumentException("clock_ticks must be from 2 to 1000000");
            }
            if (creaturesPerPlayer < 0 || creaturesPerPlayer > 1000) {
                throw new IllegalArgumentException("creatures_per_player must be from 0 to 1000");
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
        Settings settings = setup.settings(new Settings(10, 256, 16, 16, 16));
        Water water = Water.addTo(setup);
        Sand.addTo(setup, water);
        Circuits.addTo(setup, settings.clockTicks());
        Chests.addTo(setup);
        ChunkLoaders.addTo(setup, settings.loadersPerPlayer());
        Camps.addTo(setup, settings.maxCamps());
        Travel.addTo(setup);
        Creatures.addTo(setup);
        Herds.addTo(setup, settings.maxCreatures(), settings.creaturesPerPlayer());
    }
}
