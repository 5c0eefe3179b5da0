package dev.loam.server.ops;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Planet;
import dev.loam.protocol.admin.ServerInfo;
import dev.loam.protocol.v1.WorldInfo;
import dev.loam.server.world.World;
import dev.loam.server.world.WorldStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Says where the server listens and how its worlds are doing. These answer even if the tick has stalled. */
public final class StatusRoutes {
    public record Status(
            String world,
            long uptimeSeconds,
            long ticks,
            int players,
            int viewDistance,
            long residentChunks,
            long residentBytes,
            long cachedBytes,
            long queuedChunks,
            int dirtyChunks,
            int tickets,
            double oldestUnsavedEditSeconds,
            long neededBytes,
            long budgetBytes,
            boolean shortOfMemory,
            @Nullable String storageFailure,
            BlockRoutes.Point spawn,
            int minY,
            int maxY,
            long border,
            @Nullable Faces planet) {}

    public record Faces(long radius, long faceMin, long faceSize) {}

    public record Listing(List<Status> worlds) {}

    private StatusRoutes() {}

    public static void addTo(Router router, Worlds worlds, ServerInfo info) {
        long startNanos = System.nanoTime();
        router.get("/api/server", request -> info);
        router.get("/api/worlds", request -> {
            List<Status> all = new ArrayList<>();
            worlds.byName().values().forEach(world -> all.add(status(world, System.nanoTime() - startNanos)));
            worlds.askOthers(request, Listing.class).forEach(theirs -> all.addAll(theirs.worlds()));
            return new Listing(all);
        });
        router.get("/api/status", request -> status(worlds.of(request), System.nanoTime() - startNanos));
    }

    public static Status status(World world, long uptimeNanos) {
        WorldStatus now = world.status();
        WorldInfo info = world.admin().info();
        BlockPos spawn = BlockPos.from(info.getSpawn());
        return new Status(
                world.name(),
                TimeUnit.NANOSECONDS.toSeconds(uptimeNanos),
                now.ticks(),
                now.players(),
                now.viewRadius() * ChunkPos.SIZE,
                now.residentChunks(),
                now.residentBytes(),
                now.cachedBytes(),
                now.queuedChunks(),
                now.dirtyChunks(),
                now.tickets(),
                now.oldestUnsavedEditSeconds(),
                now.neededBytes(),
                now.budgetBytes(),
                now.shortOfMemory(),
                now.storageFailure(),
                new BlockRoutes.Point(Places.shown(info, spawn.face()), spawn.x(), spawn.y(), spawn.z()),
                info.getMinY(),
                info.getMaxY(),
                info.getBorder(),
                world.admin().geometry() instanceof Planet planet
                        ? new Faces(planet.radius(), planet.faceMin(), planet.faceSize())
                        : null);
    }
}
