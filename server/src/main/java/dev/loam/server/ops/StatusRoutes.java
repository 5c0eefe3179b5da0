package dev.loam.server.ops;

import com.google.gson.JsonObject;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Planet;
import dev.loam.protocol.admin.Json;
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
    /** A status is one JSON object, with these fields and those of {@link WorldStatus}. */
    public record Status(
            String world,
            long uptimeSeconds,
            int viewDistance,
            BlockRoutes.Point spawn,
            int minY,
            int maxY,
            long border,
            @Nullable Faces planet) {}

    public record Faces(long radius, long faceMin, long faceSize) {}

    public record Listing(List<JsonObject> worlds) {}

    private StatusRoutes() {}

    public static void addTo(Router router, Worlds worlds, ServerInfo info) {
        long startNanos = System.nanoTime();
        router.get("/api/server", request -> info);
        router.get("/api/worlds", request -> {
            List<JsonObject> all = new ArrayList<>();
            worlds.byName().values().forEach(world -> all.add(toJson(world, System.nanoTime() - startNanos)));
            worlds.askOthers(request, Listing.class).forEach(theirs -> all.addAll(theirs.worlds()));
            return new Listing(all);
        });
        router.get("/api/status", request -> toJson(worlds.of(request), System.nanoTime() - startNanos));
    }

    private static Status status(World world, long uptimeNanos) {
        WorldInfo info = world.admin().info();
        BlockPos spawn = BlockPos.from(info.getSpawn());
        return new Status(
                world.name(),
                TimeUnit.NANOSECONDS.toSeconds(uptimeNanos),
                world.status().viewRadius() * ChunkPos.SIZE,
                new BlockRoutes.Point(Places.shown(info, spawn.face()), spawn.x(), spawn.y(), spawn.z()),
                info.getMinY(),
                info.getMaxY(),
                info.getBorder(),
                world.admin().geometry() instanceof Planet planet
                        ? new Faces(planet.radius(), planet.faceMin(), planet.faceSize())
                        : null);
    }

    private static JsonObject toJson(World world, long uptimeNanos) {
        JsonObject json = Json.GSON.toJsonTree(status(world, uptimeNanos)).getAsJsonObject();
        json.asMap()
                .putAll(Json.GSON.toJsonTree(world.status()).getAsJsonObject().asMap());
        json.remove("view_radius"); // The API gives distances in blocks, and has view_distance.
        return json;
    }
}
