package dev.loam.server.tools;

import dev.loam.protocol.ChunkPos;
import dev.loam.server.config.ConfigSource;
import dev.loam.server.config.WorldConfig;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Made-up terrain, and terrain files read and written the slow, obvious way. */
final class Terrain {
    /** The ids of the made-up terrain, none of which is a new world's id for that name. */
    static final List<String> NAMES = List.of("stone", "mod:marble", "air", "mod:moss");

    private Terrain() {}

    static WorldConfig config(String... sets) {
        return new ConfigSource(null, Map.of(), List.of(sets)).load().config().world();
    }

    static Map<ChunkPos, char[]> madeUp(ChunkBox box) {
        Map<ChunkPos, char[]> chunks = new HashMap<>();
        Random random = new Random(7);
        for (long i = 0; i < box.count(); i++) {
            char[] voxels = new char[ChunkPos.VOLUME];
            for (int changes = i % 5 == 0 ? 0 : 500; changes > 0; changes--) {
                voxels[random.nextInt(voxels.length)] = (char) random.nextInt(NAMES.size());
            }
            chunks.put(box.chunk(i), voxels);
        }
        return chunks;
    }

    /** The same voxels in the ids of another table. */
    static char[] translate(char[] voxels, List<String> names) {
        int[] ids = NAMES.stream().mapToInt(names::indexOf).toArray();
        char[] translated = new char[voxels.length];
        for (int i = 0; i < voxels.length; i++) {
            translated[i] = (char) ids[voxels[i]];
        }
        return translated;
    }

    static Path writeBlocks(Path file) throws IOException {
        return Files.writeString(file, BlocksFile.format(NAMES));
    }

    static Path write(Path file, Map<ChunkPos, char[]> chunks) throws IOException {
        try (var out =
                new DataOutputStream(new BufferedOutputStream(new GZIPOutputStream(Files.newOutputStream(file))))) {
            for (var entry : chunks.entrySet()) {
                out.writeInt(Integer.reverseBytes((int) entry.getKey().x()));
                out.writeInt(Integer.reverseBytes((int) entry.getKey().y()));
                out.writeInt(Integer.reverseBytes((int) entry.getKey().z()));
                for (char id : entry.getValue()) {
                    out.writeChar(Character.reverseBytes(id));
                }
            }
        }
        return file;
    }

    static Map<ChunkPos, char[]> read(Path file) throws IOException {
        Map<ChunkPos, char[]> chunks = new HashMap<>();
        try (var gzip = new GZIPInputStream(Files.newInputStream(file))) {
            var in = new DataInputStream(new ByteArrayInputStream(gzip.readAllBytes()));
            while (in.available() > 0) {
                ChunkPos chunk = new ChunkPos(
                        Integer.reverseBytes(in.readInt()),
                        Integer.reverseBytes(in.readInt()),
                        Integer.reverseBytes(in.readInt()));
                char[] voxels = new char[ChunkPos.VOLUME];
                for (int i = 0; i < voxels.length; i++) {
                    voxels[i] = Character.reverseBytes(in.readChar());
                }
                chunks.put(chunk, voxels);
            }
        }
        return chunks;
    }
}
