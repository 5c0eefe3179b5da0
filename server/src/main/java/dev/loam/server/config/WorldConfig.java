package dev.loam.server.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The settings of one world. Distances are in blocks. {@code reference.conf} explains each key. */
public record WorldConfig(
        String name,
        Terrain terrain,
        Loading loading,
        Far far,
        Render render,
        Spawn spawn,
        Visibility visibility,
        Rules rules,
        Saving saving,
        Tickets tickets,
        Modules modules,
        Simulation simulation,
        Updates updates,
        Entities entities) {

    public static final String NAME_RULE = "1 to 32 of a-z, 0-9, - and _";

    public static boolean isName(String name) {
        return name.matches("[a-z0-9_-]{1,32}");
    }

    /** What a world pins when it is created. Null means "as stored", or the default for a new world. */
    public record Terrain(
            @Nullable Long seed,
            @Nullable String generator,
            @Nullable Integer minY,
            @Nullable Integer maxY,
            @Nullable String shape,
            @Nullable Long radius) {
        public static final String PLANE = "plane";
        public static final String PLANET = "planet";
    }

    public record Loading(
            int distance,
            int unloadDistance,
            int loadsPerTick,
            int loadsPerPlayerPerTick,
            int unloadsPerTick,
            long cacheBytes,
            Duration cacheTime) {}

    /** Far terrain, with its levels from 1 up. */
    public record Far(int maxHorizon, List<Level> levels) {}

    public record Level(int distance, int hysteresis) {}

    /** A distance that is null follows from the terrain that each client has. */
    public record Render(
            @Nullable Integer distance,
            boolean fog,
            @Nullable Integer fogStart,
            @Nullable Integer fogEnd,
            int fogColor) {}

    public record Spawn(boolean keepLoaded, int radius) {}

    public record Visibility(int distance, int hysteresis) {
        public int enterDistance() {
            return distance - hysteresis;
        }

        public int leaveDistance() {
            return distance + hysteresis;
        }
    }

    /** What a player may do. Speeds are in blocks a second. */
    public record Rules(long border, double walkSpeed, double flySpeed, int reach, int changesPerSecond) {}

    public record Saving(Duration snapshotDelay, int snapshotsPerTick) {}

    public record Tickets(int max, int maxColumns, int columnsPerModule) {}

    public record Modules(@Nullable Path directory, Set<String> disabled, ModuleSettings settings) {}

    public record Simulation(Duration idleAfter, int maxAnchors, int maxNetworkChunks) {}

    /** Both distances have been scaled and capped. */
    public record Zone(int enterDistance, int leaveDistance) {}

    public record Updates(
            Zone zone, int perTick, Order order, int maxCascade, int maxDeferred, int maxDeferredPerPlayer) {
        public enum Order {
            NEAREST,
            OLDEST
        }
    }

    public record Entities(Zone zone, Visibility visibility, int perTick, int max) {}
}
