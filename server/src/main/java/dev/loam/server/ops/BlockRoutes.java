package dev.loam.server.ops;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.v1.WorldInfo;
import dev.loam.server.config.Spelling;
import dev.loam.server.world.BlockEdit;
import dev.loam.server.world.EditOutcome;
import dev.loam.server.world.Holders;
import dev.loam.server.world.WorldAdmin;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and changes blocks, and says what keeps a block's chunk in memory. */
public final class BlockRoutes {
    /** A fill is one edit, which the world applies between two ticks and with all of its chunks unpacked. */
    public static final int MAX_FILL_BLOCKS = 1 << 18;

    public static final int MAX_FILL_CHUNKS = 256;

    public record Point(@Nullable Integer face, long x, long y, long z) {}

    public record Block(@Nullable Integer face, long x, long y, long z, String block) {}

    /** Two opposite corners on one face, in any order. Both are filled. */
    public record Fill(@Nullable Integer face, long x1, long y1, long z1, long x2, long y2, long z2, String block) {}

    public record Filled(int blocks) {}

    public record Why(
            Point chunk,
            String state,
            List<String> players,
            List<TicketRoutes.Entry> tickets,
            List<String> game,
            long changesSinceSave,
            int pendingRequests) {}

    private BlockRoutes() {}

    public static void addTo(Router router, Worlds worlds) {
        router.get("/api/block", request -> get(worlds.admin(request), request.as(Point.class)));
        router.post("/api/block", request -> set(worlds.admin(request), request.as(Block.class)));
        router.post("/api/fill", request -> fill(worlds.admin(request), request.as(Fill.class)));
        router.get("/api/why", request -> why(worlds.admin(request), request.as(Point.class)));
    }

    private static Block get(WorldAdmin world, Point at) {
        int id = Worlds.await(world.block(Places.block(world.info(), at.face(), at.x(), at.y(), at.z())));
        return new Block(at.face(), at.x(), at.y(), at.z(), world.info().getBlocks(id));
    }

    private static Block set(WorldAdmin world, Block at) {
        fill(world, new Fill(at.face(), at.x(), at.y(), at.z(), at.x(), at.y(), at.z(), at.block()));
        return at;
    }

    private static Filled fill(WorldAdmin world, Fill fill) {
        WorldInfo info = world.info();
        int id = info.getBlocksList().indexOf(fill.block());
        if (id < 0) {
            throw ApiException.badRequest("there is no block '" + fill.block() + "'; the nearest name is "
                    + Spelling.nearest(fill.block(), info.getBlocksList()));
        }
        BlockPos a = Places.block(info, fill.face(), fill.x1(), fill.y1(), fill.z1());
        BlockPos b = Places.block(info, fill.face(), fill.x2(), fill.y2(), fill.z2());
        if (volume(a, b, 0) > MAX_FILL_BLOCKS || volume(a, b, ChunkPos.SHIFT) > MAX_FILL_CHUNKS) {
            throw ApiException.badRequest("a fill takes at most " + MAX_FILL_BLOCKS + " blocks, in at most "
                    + MAX_FILL_CHUNKS + " chunks: split the box");
        }
        BlockEdit edit = new BlockEdit();
        for (long y = Math.min(a.y(), b.y()); y <= Math.max(a.y(), b.y()); y++) {
            for (long z = Math.min(a.z(), b.z()); z <= Math.max(a.z(), b.z()); z++) {
                for (long x = Math.min(a.x(), b.x()); x <= Math.max(a.x(), b.x()); x++) {
                    edit.set(new BlockPos(a.face(), x, y, z), id);
                }
            }
        }
        Filled filled = new Filled(edit.size());
        EditOutcome outcome = Worlds.await(world.edit(edit));
        return switch (outcome.status()) {
            case COMMITTED -> filled;
            case STORAGE_UNAVAILABLE -> throw ApiException.unavailable(outcome.detail());
            default -> throw ApiException.conflict(outcome.detail());
        };
    }

    /** How many cubes of {@code 1 << shift} blocks a side the box touches. A long could overflow. */
    private static double volume(BlockPos a, BlockPos b, int shift) {
        return span(a.x(), b.x(), shift) * span(a.y(), b.y(), shift) * span(a.z(), b.z(), shift);
    }

    private static double span(long a, long b, int shift) {
        return Math.abs((a >> shift) - (b >> shift)) + 1.0;
    }

    private static Why why(WorldAdmin world, Point at) {
        ChunkPos chunk =
                Places.block(world.info(), at.face(), at.x(), at.y(), at.z()).chunk();
        Holders holders = Worlds.await(world.why(chunk));
        return new Why(
                new Point(Places.shown(world.info(), chunk.face()), chunk.x(), chunk.y(), chunk.z()),
                holders.state(),
                holders.players(),
                holders.tickets().stream()
                        .map(ticket -> TicketRoutes.Entry.of(world.info(), ticket))
                        .toList(),
                holders.game(),
                holders.changesSinceSave(),
                holders.pendingRequests());
    }
}
