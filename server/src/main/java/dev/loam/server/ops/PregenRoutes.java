package dev.loam.server.ops;

import dev.loam.protocol.ColumnPos;
import dev.loam.server.world.WorldAdmin;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Generates and stores a few columns. The caller walks the area, so a job ends with its caller and needs no state. */
public final class PregenRoutes {
    private static final int MAX_COLUMNS = 256;

    /** Each column is {@code [x, z]}. */
    public record Order(@Nullable Integer face, List<List<Long>> columns) {}

    public record Stored(int chunks) {}

    private PregenRoutes() {}

    public static void addTo(Router router, Worlds worlds) {
        router.post("/api/pregen", request -> generate(worlds.admin(request), request.as(Order.class)));
    }

    private static Stored generate(WorldAdmin world, Order order) {
        if (order.columns().isEmpty()
                || order.columns().size() > MAX_COLUMNS
                || order.columns().stream().anyMatch(pair -> pair.size() != 2)) {
            throw ApiException.badRequest("'columns' must be 1 to " + MAX_COLUMNS + " pairs of x and z");
        }
        List<ColumnPos> columns = order.columns().stream()
                .map(pair -> Places.column(world.info(), order.face(), pair.get(0), pair.get(1)))
                .distinct()
                .toList();
        return new Stored(Worlds.await(world.pregenerate(columns)));
    }
}
