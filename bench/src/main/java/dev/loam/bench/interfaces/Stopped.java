package dev.loam.bench.interfaces;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.bench.interfaces.Timings.Size;
import dev.loam.bench.loam.Site;
import dev.loam.protocol.ChunkPos;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** The commands that need no server, on generated hills and on the buildings. */
final class Stopped {
    static final String STORED_SOME = "stored [1-9]";
    private static final String HEALTHY = "none damaged";

    private Stopped() {}

    /** In blocks, of a disc that has about this many columns. */
    static long radius(Size columns) {
        return Math.round(Math.sqrt(columns.count() / Math.PI) * ChunkPos.SIZE);
    }

    static void time(Stopwatch built) throws IOException {
        Stopwatch hills = built.on(built.site().in("hills" + built.scale()));
        Size columns = hills.size(400, "columns of hills");
        hills.serve("loam serve, of a new world", hills.size(0, "stored chunks"))
                .close();
        hills.command("pregen", "--x 0 --z 0 --radius " + radius(columns), columns, STORED_SOME);
        hills.command("--help", "", columns, "serve");
        hills.command("token", "ann", columns, "eyJ");
        hills.command("config", "", columns, "world.seed");
        hills.serve("loam serve", columns).close();

        Size box = hills.size(1000, "chunks of hills");
        export(hills, new ChunkPos(0, -5, 0), new ChunkPos(10L * hills.scale() - 1, 4, 9), box);
        hills.on(hills.site().in("imported" + hills.scale()))
                .command("import", "out.gz --blocks out.txt", box, "Imported " + box.count() + " ");
        for (Building building : Building.values()) {
            export(built, building.corner(), building.plot(built.scale()).getLast(), building.size(built));
        }

        checkAndBackUp(hills, columns);
        checkAndBackUp(built, built.size(300, "built chunks"));
        damageFirstChunk(hills.site());
        hills.command("repair chunk", "0 0 0", columns, "Reset");
    }

    private static void export(Stopwatch watch, ChunkPos from, ChunkPos to, Size size) {
        String box = "--from=%d,%d,%d --to=%d,%d,%d".formatted(from.x(), from.y(), from.z(), to.x(), to.y(), to.z());
        watch.command("export", "out.gz --blocks out.txt " + box, size, "Exported " + size.count() + " ");
    }

    private static void checkAndBackUp(Stopwatch watch, Size size) {
        String directory = watch.site().data().getFileName() + "-backups";
        watch.command("check", "", size, HEALTHY);
        watch.command("backup", directory, size, "backup 1 ");
        watch.on(watch.site().in(directory + "-restored")).command("restore", directory, size, HEALTHY);
    }

    /** Chunk (0, 0, 0) has the world's name for a key, and then 27 bytes of zero. */
    private static void damageFirstChunk(Site site) throws IOException {
        String store = site.data().resolve("store").toString();
        List<ColumnFamilyHandle> tables = new ArrayList<>();
        try (Options options = new Options();
                RocksDB database = RocksDB.open(
                        store,
                        RocksDB.listColumnFamilies(options, store).stream()
                                .map(ColumnFamilyDescriptor::new)
                                .toList(),
                        tables)) {
            for (ColumnFamilyHandle table : tables) {
                if (new String(table.getName(), UTF_8).equals("chunk")) {
                    database.put(table, Arrays.copyOf("main".getBytes(UTF_8), 31), new byte[8]);
                }
            }
        } catch (RocksDBException e) {
            throw new IOException(e);
        }
    }
}
