package dev.loam.server.world;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Planet;
import dev.loam.protocol.v1.PlanetInfo;
import dev.loam.protocol.v1.WorldInfo;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.storage.ChunkSource;
import dev.loam.server.storage.WorldRecords;
import dev.loam.server.storage.format.StoredEntry;
import dev.loam.server.storage.format.StoredTicket;
import dev.loam.server.storage.format.StoredWorld;
import dev.loam.server.world.game.Rulebook;
import java.util.List;

/** The stored world that a running one stands on. Its journal must have been recovered. */
public record Ground(
        StoredWorld pinned,
        BlockPos spawn,
        WorldRecords records,
        ChunkSource chunks,
        List<StoredTicket> tickets,
        Rulebook rules,
        List<StoredEntry> state) {
    /** A world as its clients are told of it. The spawn is brought within its bounds. */
    public static WorldInfo describe(StoredWorld world, BlockPos generatorSpawn, WorldConfig config) {
        WorldInfo.Builder info = WorldInfo.newBuilder()
                .setName(config.name())
                .addAllBlocks(world.getBlocksList())
                .setMinY(world.getMinY())
                .setMaxY(world.getMaxY())
                .setBorder(config.rules().border());
        if (world.hasPlanet()) {
            PlanetInfo planet = world.getPlanet();
            info.setPlanet(planet).setBorder(planet.getFaceMin() + planet.getFaceSize());
        }
        long border = info.getBorder();
        BlockPos spawn = new BlockPos(
                world.hasPlanet() ? Math.floorMod(generatorSpawn.face(), Planet.FACES) : 0,
                clamp(generatorSpawn.x(), -border, border),
                clamp(generatorSpawn.y(), world.getMinY(), world.getMaxY() + 1L),
                clamp(generatorSpawn.z(), -border, border));
        return info.setSpawn(Geometry.of(info.build()).wrap(spawn).toWire()).build();
    }

    private static long clamp(long value, long min, long max) {
        return Math.max(min, Math.min(value, max));
    }
}
