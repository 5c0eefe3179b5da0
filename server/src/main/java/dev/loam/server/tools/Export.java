package dev.loam.server.tools;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.admin.AtomicFiles;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.embed.Location;
import dev.loam.server.embed.OpenStore;
import dev.loam.server.embed.OpenWorld;
import dev.loam.server.embed.StartException;
import dev.loam.server.storage.ChunkSource;
import dev.loam.server.storage.Disk;
import dev.loam.server.storage.Progress;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.format.StoredWorld;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Writes a box of a world, stored or generated, as a terrain file, which appears only once it is whole. */
public final class Export {
    private static final int BATCH_CHUNKS = 16;

    private Export() {}

    /** Returns the number of chunks. */
    public static long run(
            Location location,
            WorldConfig config,
            int face,
            ChunkBox box,
            Path file,
            Path blocksFile,
            Progress progress)
            throws IOException, StartException, StorageException {
        requireTarget(file);
        requireTarget(blocksFile);
        if (file.toAbsolutePath().normalize().equals(blocksFile.toAbsolutePath().normalize())) {
            throw new ToolException("the terrain and its blocks need a file each, but both are " + file);
        }
        Path draft = file.resolveSibling(file.getFileName() + ".tmp");
        try (OpenStore folder = StoppedWorld.openFitting(location, config, world -> requireRoom(world, face, box))) {
            OpenWorld world = OpenWorld.openForTool(folder, config);
            try {
                long count = write(world.chunks(), FileLayout.of(world.pinned(), face), box, draft, progress);
                AtomicFiles.write(blocksFile, BlocksFile.format(world.blocks().names()));
                Disk.rename(draft, file);
                return count;
            } finally {
                Files.deleteIfExists(draft);
            }
        }
    }

    /** A box may go round a planet's corner, but neither lie wholly past one nor reach the far side. */
    private static void requireRoom(StoredWorld world, int face, ChunkBox box) throws ToolException {
        StoppedWorld.requireWithinHeight(
                world, "the box", box.low().y(), box.high().y());
        FileLayout layout = FileLayout.of(world, face);
        layout.require("the box", box.nearestToOrigin());
        for (ChunkPos corner : List.of(box.low(), box.high())) {
            layout.require("the box", new ChunkPos(corner.x(), 0, 0));
            layout.require("the box", new ChunkPos(0, 0, corner.z()));
        }
    }

    /** A rename would replace a device or a pipe, not write to it. */
    private static void requireTarget(Path file) throws ToolException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new ToolException("cannot write " + file + ": it is not a plain file");
        }
        if (!Files.isDirectory(file.toAbsolutePath().resolveSibling("."))) {
            throw new ToolException("cannot write " + file + ": its directory does not exist");
        }
    }

    private static long write(ChunkSource source, FileLayout layout, ChunkBox box, Path file, Progress progress)
            throws IOException, StorageException {
        long count = box.height()
                * LongStream.range(0, box.count() / box.height())
                        .filter(column -> layout.has(box.chunk(column * box.height())))
                        .count();
        progress.begin("Exporting chunks", count);
        try (FileChannel channel = FileChannel.open(
                file, StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.WRITE)) {
            TerrainWriter writer = new TerrainWriter(Channels.newOutputStream(channel));
            try (Pipeline<TerrainWriter.Piece> pipeline = new Pipeline<>(piece -> {
                writer.write(piece);
                progress.advance(piece.records().size());
            })) {
                for (long from = 0; from < box.count(); from += BATCH_CHUNKS) {
                    List<ChunkPos> chunks = LongStream.range(from, Math.min(from + BATCH_CHUNKS, box.count()))
                            .mapToObj(box::chunk)
                            .filter(layout::has)
                            .toList();
                    if (!chunks.isEmpty()) {
                        pipeline.submit(() -> TerrainWriter.compress(records(source, layout, chunks)));
                    }
                }
                pipeline.finish();
            }
            writer.finish();
            channel.force(true);
        }
        return count;
    }

    private static List<byte[]> records(ChunkSource source, FileLayout layout, List<ChunkPos> inFile)
            throws ToolException {
        List<ChunkPos> chunks = inFile.stream().map(layout::inWorld).toList();
        List<ChunkSource.Result> results = source.load(chunks);
        List<byte[]> records = new ArrayList<>(chunks.size());
        char[] voxels = new char[ChunkPos.VOLUME];
        for (int i = 0; i < chunks.size(); i++) {
            decode(chunks.get(i), results.get(i), voxels);
            records.add(TerrainRecord.format(inFile.get(i), layout.turn(inFile.get(i), voxels, false)));
        }
        return records;
    }

    private static void decode(ChunkPos chunk, ChunkSource.Result result, char[] voxels) throws ToolException {
        if (result instanceof ChunkSource.Failed failed) {
            throw new ToolException("cannot read " + chunk + ": " + failed.cause());
        }
        if (result instanceof ChunkSource.Corrupt corrupt) {
            throw damaged(chunk, corrupt.cause());
        }
        try {
            VoxelCodec.decode(((ChunkSource.Loaded) result).snapshot().voxels(), voxels);
        } catch (ProtocolException e) {
            throw damaged(chunk, String.valueOf(e.getMessage()));
        }
    }

    private static ToolException damaged(ChunkPos chunk, String cause) {
        return new ToolException(chunk + " is damaged: " + cause + "; run `loam check`");
    }
}
