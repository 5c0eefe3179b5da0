package dev.loam.server.world;

import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.PagePos;
import dev.loam.server.storage.ChunkSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What a map may ask of a world, from any thread. It holds no chunk, loads none and changes nothing. */
public final class Atlas {
    /** Keeps each task on the world's thread short. */
    public static final int MAX_PAGES_PER_LOOK = 1024;

    private final WorldAdmin admin;
    private final Chunks chunks;
    private final ChunkSource source;
    private final ColumnVersions versions;

    /** A page that is in memory, and the slots of it that were loaded and held when it was seen. */
    public record Seen(Page page, long held) {}

    Atlas(WorldAdmin admin, Chunks chunks, ChunkSource source, ColumnVersions versions) {
        this.admin = admin;
        this.chunks = chunks;
        this.source = source;
        this.versions = versions;
    }

    public HeightRange heights() {
        return chunks.heights();
    }

    /** Has the latest voxels of any chunk that is not in memory, since a chunk is saved before it unloads. */
    public ChunkSource source() {
        return source;
    }

    /** A number that rises with each change to a block of these columns. Ask before looking at them. */
    public long version(List<ColumnPos> columns) {
        return columns.stream().mapToLong(versions::of).max().orElseThrow();
    }

    /** Answers those of the pages that are in memory. */
    public CompletableFuture<List<Seen>> look(List<PagePos> pages) {
        if (pages.size() > MAX_PAGES_PER_LOOK) {
            throw new IllegalArgumentException("one look takes at most " + MAX_PAGES_PER_LOOK + " pages");
        }
        return admin.query(() -> {
            List<Seen> seen = new ArrayList<>();
            for (PagePos pos : pages) {
                Page page = chunks.residency().page(pos);
                if (page != null) {
                    seen.add(new Seen(page, page.slots(ChunkState.RESIDENT)));
                }
            }
            return seen;
        });
    }
}
