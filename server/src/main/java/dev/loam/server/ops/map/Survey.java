package dev.loam.server.ops.map;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.PagePos;
import dev.loam.server.ops.Worlds;
import dev.loam.server.world.Atlas;
import dev.loam.server.world.PublishedChunk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The pages that a world had in memory under some columns. It keeps none of their chunks from unloading. */
final class Survey {
    private final Map<PagePos, Atlas.Seen> pages = new HashMap<>();

    interface Visitor {
        void visit(ChunkPos pos, PublishedChunk chunk, boolean held);
    }

    /** Blocks. It waits for each look before the next, so that the world can tick in between. */
    Survey(Atlas atlas, List<ColumnPos> columns) {
        List<PagePos> bottoms = columns.stream()
                .map(column -> column.chunk(atlas.heights().minChunkY()).page())
                .distinct()
                .toList();
        int topY = atlas.heights().maxChunkY() >> PagePos.SHIFT;
        List<PagePos> batch = new ArrayList<>();
        for (PagePos bottom : bottoms) {
            for (PagePos page = bottom; page.y() <= topY; page = page.plus(0, 1, 0)) {
                if (batch.size() == Atlas.MAX_PAGES_PER_LOOK) {
                    look(atlas, batch);
                    batch = new ArrayList<>();
                }
                batch.add(page);
            }
        }
        look(atlas, batch);
    }

    @Nullable
    PublishedChunk chunk(ChunkPos pos) {
        Atlas.Seen seen = pages.get(pos.page());
        return seen == null ? null : seen.page().chunk(pos.slot());
    }

    /** Visits whole pages, so some chunks may lie beside the columns that were asked for. */
    void forEachChunk(Visitor visitor) {
        pages.forEach((pos, seen) -> PagePos.forEachSlot(seen.page().published(), slot -> {
            PublishedChunk chunk = seen.page().chunk(slot);
            if (chunk != null) {
                visitor.visit(pos.chunk(slot), chunk, (seen.held() & 1L << slot) != 0);
            }
        }));
    }

    private void look(Atlas atlas, List<PagePos> batch) {
        Worlds.await(atlas.look(batch)).forEach(seen -> pages.put(seen.page().pos(), seen));
    }
}
