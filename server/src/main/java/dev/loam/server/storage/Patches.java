package dev.loam.server.storage;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.Voxels;
import dev.loam.server.storage.format.StoredChunk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What edits and imports change in far terrain. A tile's patch holds the {@link Miniature} of each such chunk in it,
 * and is {@link #UNTOUCHED} elsewhere, so it is kept up without generating the tile. The commit that changes a chunk
 * marks it as stale, and the one that saves its four patches takes the mark away: a crash between them loses nothing.
 * Thread-safe, but only one update may be under way.
 */
public final class Patches {
    /** The voxel that lets the generator's tile show. The last of 65,536 kinds of block is not seen from afar. */
    public static final char UNTOUCHED = Character.MAX_VALUE;

    /** Their miniatures take 5 MB. */
    public static final int CHUNKS_PER_UPDATE = 512;

    private static final Logger LOG = LoggerFactory.getLogger(Patches.class);

    private final WorldRecords records;

    /**
     * What an update made.
     *
     * @param patches those that differ from the stored ones, by tile
     * @param failed the chunks that must stay marked, because they or one of their patches could not be read
     */
    public record Outcome(Map<ChunkPos, Voxels> patches, Set<ChunkPos> failed) {}

    public Patches(WorldRecords records) {
        this.records = records;
    }

    /** Lays a patch over a tile's voxels, and encodes them. */
    public static Voxels apply(char[] patch, char[] tile) {
        for (int i = 0; i < patch.length; i++) {
            tile[i] = patch[i] == UNTOUCHED ? tile[i] : patch[i];
        }
        return VoxelCodec.encode(tile);
    }

    /** Brings the patches of all marked chunks up to date. The journal must be empty, and the world not running. */
    void recover(ChunkSource source) throws StorageException {
        List<ChunkPos> stale = records.readStaleChunks();
        for (int from = 0; from < stale.size(); from += CHUNKS_PER_UPDATE) {
            List<ChunkPos> chunks = stale.subList(from, Math.min(stale.size(), from + CHUNKS_PER_UPDATE));
            Update update = new Update();
            update.load(chunks, source);
            Commit commit = new Commit();
            Outcome outcome = update.finish();
            outcome.patches.forEach(commit::savePatch);
            chunks.stream().filter(chunk -> !outcome.failed.contains(chunk)).forEach(commit::unmarkStale);
            records.write(commit);
        }
    }

    public Update update() {
        return new Update();
    }

    /** Makes a patch from nothing but the stored chunks. One that is damaged is left out. */
    public char[] rebuild(ChunkPos tile) throws StorageException {
        char[] patch = blank();
        addStored(tile, tile.level(), patch, new char[ChunkPos.VOLUME]);
        return patch;
    }

    /** The patch that a read found, or a new one in place of a damaged or absent one. */
    char[] open(ChunkPos tile, Read<Voxels> read) throws StorageException {
        if (read instanceof Read.Failed<Voxels> failed) {
            throw new StorageException("cannot read " + tile + ": " + failed.cause());
        }
        char[] patch = blank();
        if (read instanceof Read.Absent
                || (read instanceof Read.Found<Voxels> found && decodes(found.value(), patch))) {
            return patch;
        }
        LOG.warn("The record of {} is damaged, so it is made anew. Run `loam check`.", tile);
        return rebuild(tile);
    }

    /** A checksum does not prove that voxels are well formed. */
    private static boolean decodes(Voxels encoded, char[] voxels) {
        try {
            VoxelCodec.decode(encoded, voxels);
            return true;
        } catch (ProtocolException e) {
            return false;
        }
    }

    private void addStored(ChunkPos part, int level, char[] patch, char[] scratch) throws StorageException {
        List<ChunkPos> children = new ArrayList<>();
        for (int octant = 0; octant < 8; octant++) {
            children.add(part.child(octant));
        }
        if (part.level() > 1) {
            for (ChunkPos child : children) {
                addStored(child, level, patch, scratch);
            }
            return;
        }
        List<Read<StoredChunk>> reads = records.readChunks(children);
        for (int i = 0; i < reads.size(); i++) {
            if (reads.get(i) instanceof Read.Found<StoredChunk> found
                    && decodes(found.value().getVoxels(), scratch)) {
                new Miniature(scratch).paste(children.get(i), level, patch);
            } else if (reads.get(i) instanceof Read.Failed<StoredChunk> failed) {
                throw new StorageException("cannot read " + children.get(i) + ": " + failed.cause());
            }
        }
    }

    private static char[] blank() {
        char[] patch = new char[ChunkPos.VOLUME];
        Arrays.fill(patch, UNTOUCHED);
        return patch;
    }

    /** Gathers changed chunks, so that each of their tiles is read and encoded once. For one thread. */
    public final class Update {
        private final Map<ChunkPos, Map<ChunkPos, Miniature>> chunksByTile = new LinkedHashMap<>();

        private final Set<ChunkPos> failed = new HashSet<>();
        private String cause = "";

        private Update() {}

        public void add(ChunkPos chunk, char[] voxels) {
            Miniature miniature = new Miniature(voxels);
            for (int level = 1; level <= Protocol.MAX_LEVEL; level++) {
                chunksByTile
                        .computeIfAbsent(chunk.atLevel(level), tile -> new HashMap<>())
                        .put(chunk, miniature);
            }
        }

        /** Adds chunks that are not in memory. A damaged one keeps the looks that it had. */
        public void load(List<ChunkPos> chunks, ChunkSource source) {
            char[] voxels = new char[ChunkPos.VOLUME];
            List<ChunkSource.Result> results = source.load(chunks);
            for (int i = 0; i < chunks.size(); i++) {
                if (results.get(i) instanceof ChunkSource.Loaded loaded
                        && decodes(loaded.snapshot().voxels(), voxels)) {
                    add(chunks.get(i), voxels);
                } else if (results.get(i) instanceof ChunkSource.Failed failure) {
                    failed.add(chunks.get(i));
                    cause = failure.cause();
                }
            }
        }

        /** A record that cannot be read holds up only the chunks that need it. */
        public Outcome finish() {
            Iterator<Read<Voxels>> reads =
                    records.readPatches(List.copyOf(chunksByTile.keySet())).iterator();
            Map<ChunkPos, Voxels> changed = new LinkedHashMap<>();
            chunksByTile.forEach((tile, chunks) -> {
                Read<Voxels> read = reads.next();
                try {
                    char[] voxels = open(tile, read);
                    chunks.forEach((chunk, miniature) -> miniature.paste(chunk, tile.level(), voxels));
                    Voxels patch = VoxelCodec.encode(voxels);
                    if (!read.equals(new Read.Found<>(patch))) {
                        changed.put(tile, patch);
                    }
                } catch (StorageException e) {
                    failed.addAll(chunks.keySet());
                    cause = String.valueOf(e.getMessage());
                }
            });
            if (!failed.isEmpty()) {
                LOG.warn("Far terrain lacks the changes to {} chunks for now: {}", failed.size(), cause);
            }
            return new Outcome(changed, failed);
        }
    }
}
