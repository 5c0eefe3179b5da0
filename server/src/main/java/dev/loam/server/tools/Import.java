package dev.loam.server.tools;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.VoxelCodec;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.embed.Location;
import dev.loam.server.embed.OpenStore;
import dev.loam.server.embed.OpenWorld;
import dev.loam.server.embed.StartException;
import dev.loam.server.storage.Commit;
import dev.loam.server.storage.Patches;
import dev.loam.server.storage.Progress;
import dev.loam.server.storage.Snapshot;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.format.StoredWorld;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.BiFunction;

/** Loads a terrain file into a world. It reads the file twice: to find any fault, and only then to store it. */
public final class Import {
    private static final int CHUNKS_PER_COMMIT = 256;
    private static final int UNNAMED = -1;

    public record Result(long chunks, int newBlocks) {}

    private final Path file;
    private final Path blocksFile;
    private final Progress progress;
    private final SortedMap<Integer, String> names;

    /** By the file's id, the world's; until the world is open, any that is not {@link #UNNAMED}. */
    private final int[] worldIds = new int[Character.MAX_VALUE + 1];

    private final LongSummaryStatistics heights = new LongSummaryStatistics();
    private final Set<ColumnPos> columns = new LinkedHashSet<>();

    private Import(Path file, Path blocksFile, Progress progress) throws IOException {
        this.file = file;
        this.blocksFile = blocksFile;
        this.progress = progress;
        names = BlocksFile.read(blocksFile);
        Arrays.setAll(worldIds, id -> names.containsKey(id) ? id : UNNAMED);
    }

    public static Result run(
            Location location, WorldConfig config, int face, Path file, Path blocksFile, Progress progress)
            throws IOException, StartException, StorageException {
        Import job = new Import(file, blocksFile, progress);
        job.survey();
        try (OpenStore folder = StoppedWorld.openFitting(location, config, world -> job.requireRoom(world, face))) {
            OpenWorld world = OpenWorld.openForTool(folder, config);
            int newBlocks = job.register(world);
            job.store(world, FileLayout.of(world.pinned(), face));
            return new Result(job.heights.getCount(), newBlocks);
        }
    }

    private void survey() throws IOException, StorageException {
        long size = Files.size(file);
        try (TerrainReader reader = new TerrainReader(file)) {
            forEachBatch(reader, (chunk, voxels) -> chunk, chunks -> {
                chunks.forEach(chunk -> heights.accept(chunk.y()));
                chunks.forEach(chunk -> columns.add(chunk.column()));
                progress.set(new Progress.State("Checking bytes", reader.compressedBytesRead(), size));
            });
        }
        if (heights.getCount() == 0) {
            throw new ToolException(file + " holds no chunk");
        }
    }

    private void requireRoom(StoredWorld world, int face) throws ToolException {
        StoppedWorld.requireWithinHeight(world, file.toString(), heights.getMin(), heights.getMax());
        FileLayout layout = FileLayout.of(world, face);
        for (ColumnPos column : columns) {
            layout.require(file.toString(), column.chunk(0));
        }
    }

    private int register(OpenWorld world) throws ToolException, StorageException {
        try {
            names.forEach((id, name) -> worldIds[id] = world.blocks().register(name));
        } catch (IllegalArgumentException e) {
            throw new ToolException(blocksFile + " has too many new names: " + e.getMessage());
        }
        List<String> all = world.blocks().names();
        world.records()
                .writeWorld(world.pinned().toBuilder()
                        .clearBlocks()
                        .addAllBlocks(all)
                        .build());
        return all.size() - world.pinned().getBlocksCount();
    }

    private void store(OpenWorld world, FileLayout layout) throws IOException, StorageException {
        progress.begin("Importing chunks", heights.getCount());
        List<Snapshot> unsaved = new ArrayList<>();
        try (TerrainReader reader = new TerrainReader(file)) {
            forEachBatch(
                    reader,
                    (chunk, voxels) ->
                            new Snapshot(layout.inWorld(chunk), 0, VoxelCodec.encode(layout.turn(chunk, voxels, true))),
                    snapshots -> {
                        unsaved.addAll(snapshots);
                        if (unsaved.size() >= CHUNKS_PER_COMMIT) {
                            save(world, unsaved);
                        }
                    });
        }
        save(world, unsaved);
    }

    private void save(OpenWorld world, List<Snapshot> unsaved) throws StorageException {
        Commit commit = new Commit();
        Patches.Update tiles = new Patches(world.records()).update();
        char[] voxels = new char[ChunkPos.VOLUME];
        for (Snapshot snapshot : unsaved) {
            commit.save(snapshot);
            VoxelCodec.decode(snapshot.voxels(), voxels);
            tiles.add(snapshot.chunk(), voxels);
        }
        Patches.Outcome outcome = tiles.finish();
        outcome.patches().forEach(commit::savePatch);
        outcome.failed().forEach(commit::markStale);
        world.records().write(commit);
        progress.advance(unsaved.size());
        unsaved.clear();
    }

    /** Workers map each chunk's ids and convert it. The sink gets the results in the file's order. */
    private <T> void forEachBatch(
            TerrainReader reader, BiFunction<ChunkPos, char[], T> convert, Pipeline.Sink<List<T>> sink)
            throws IOException, StorageException {
        try (Pipeline<List<T>> pipeline = new Pipeline<>(sink)) {
            for (List<byte[]> batch = reader.nextBatch(); !batch.isEmpty(); batch = reader.nextBatch()) {
                List<byte[]> records = batch;
                pipeline.submit(() -> convertAll(records, convert));
            }
            pipeline.finish();
        }
    }

    private <T> List<T> convertAll(List<byte[]> records, BiFunction<ChunkPos, char[], T> convert) throws ToolException {
        char[] voxels = new char[ChunkPos.VOLUME];
        List<T> results = new ArrayList<>(records.size());
        for (byte[] record : records) {
            ChunkPos chunk = TerrainRecord.parse(record, voxels);
            mapIds(chunk, voxels);
            results.add(convert.apply(chunk, voxels));
        }
        return results;
    }

    private void mapIds(ChunkPos chunk, char[] voxels) throws ToolException {
        for (int i = 0; i < voxels.length; i++) {
            int id = worldIds[voxels[i]];
            if (id == UNNAMED) {
                throw new ToolException("%s in %s holds block id %d, which %s does not name"
                        .formatted(chunk, file, (int) voxels[i], blocksFile));
            }
            voxels[i] = (char) id;
        }
    }
}
