package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.v1.Ring;
import dev.loam.protocol.v1.ViewDistance;
import dev.loam.server.config.WorldConfig;
import java.util.ArrayList;
import java.util.List;

/**
 * How far one player sees.
 *
 * @param rings of far terrain, from level 1 up, each in its own tiles
 * @param blocks the horizon if there are rings, and else the view distance
 */
record Reach(View.Radii near, List<View.Radii> rings, int blocks) {
    static final Reach NONE = new Reach(new View.Radii(0, 0), List.of(), 0);

    /** Takes as many of the levels as the horizon needs. None ends before the one within it. */
    static Reach of(View.Radii near, int horizon, List<WorldConfig.Level> levels) {
        List<View.Radii> rings = new ArrayList<>();
        int blocks = near.load() * ChunkPos.SIZE;
        while (blocks < horizon && rings.size() < levels.size()) {
            WorldConfig.Level level = levels.get(rings.size());
            blocks = Math.min(horizon, Math.max(blocks, level.distance()));
            int load = tilesSpanning(blocks, rings.size() + 1);
            rings.add(new View.Radii(load, load + tilesSpanning(level.hysteresis(), rings.size() + 1)));
        }
        return new Reach(near, List.copyOf(rings), blocks);
    }

    ViewDistance toWire() {
        ViewDistance.Builder wire =
                ViewDistance.newBuilder().setLoadRadius(near.load()).setUnloadRadius(near.unload());
        rings.forEach(ring ->
                wire.addRings(Ring.newBuilder().setLoadRadius(ring.load()).setUnloadRadius(ring.unload())));
        return wire.build();
    }

    private static int tilesSpanning(int blocks, int level) {
        return -Math.floorDiv(-blocks, ChunkPos.SIZE << level);
    }
}
