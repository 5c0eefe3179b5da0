package dev.loam.server.sandbox;

import dev.loam.server.api.GameModule;
import dev.loam.server.api.Setup;

/** Sand, water, circuits, chests, chunk loaders and creatures. None of them does anything until somebody acts. */
public final class Sandbox implements GameModule {
    record Settings(int clockTicks, int maxCreatures) {
        Settings {
            if (clockTicks < 2 || clockTicks > 1_000_000) {
                throw new IllegalArgumentException("clock_ticks must be from 2 to 1000000");
            }
        }
    }

    @Override
    public String name() {
        return "sandbox";
    }

    @Override
    public void setUp(Setup setup) {
        Settings settings = setup.settings(new Settings(10, 256));
        Water water = Water.addTo(setup);
        Sand.addTo(setup, water);
        Circuits.addTo(setup, settings.clockTicks());
        Chests.addTo(setup);
        ChunkLoaders.addTo(setup);
        Creatures.addTo(setup, settings.maxCreatures());
    }
}
