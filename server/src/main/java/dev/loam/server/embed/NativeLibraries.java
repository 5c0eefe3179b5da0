package dev.loam.server.embed;

import com.github.luben.zstd.util.Native;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.rocksdb.RocksDB;
import org.rocksdb.util.Environment;

/**
 * Loads native code from {@code java.library.path}, or else from a folder of Loam's own. Left to themselves the
 * libraries unpack to the temporary folder, which may be read-only or noexec, and where a killed process leaves them.
 */
final class NativeLibraries {
    private static boolean loaded;
    private static boolean rocksDbLoaded;

    private NativeLibraries() {}

    /** The caller has the folder to itself. Only the first call in a process does anything. */
    static synchronized void load(Path folder) throws IOException {
        loadAllButRocksDb(folder);
        if (!rocksDbLoaded) {
            loadRocksDb(Files.createDirectories(folder));
            rocksDbLoaded = true;
        }
    }

    static synchronized void loadAllButRocksDb(Path folder) throws IOException {
        if (loaded) {
            return;
        }
        Files.createDirectories(folder);
        // Netty and zstd look in java.library.path first. Otherwise they unpack under a random name and delete the
        // file, so only a process that was killed in between leaves one.
        try (DirectoryStream<Path> leftovers = Files.newDirectoryStream(folder, "lib{netty,zstd}*")) {
            for (Path leftover : leftovers) {
                Files.delete(leftover);
            }
        }
        System.getProperties().putIfAbsent("io.netty.native.workdir", folder.toString());
        Native.load(folder.toFile());
        loaded = true;
    }

    private static void loadRocksDb(Path folder) throws IOException {
        String name = Environment.getJniLibraryFileName("rocksdb");
        if (Arrays.stream(System.getProperty("java.library.path", "").split(File.pathSeparator))
                .anyMatch(entry -> new File(entry, name).isFile())) {
            RocksDB.loadLibrary();
            return;
        }
        URL packed = RocksDB.class.getResource("/" + name);
        if (packed == null) {
            throw new IOException(name + " is neither in java.library.path nor in RocksDB's jar");
        }
        // This odd name is the one that RocksDB looks for in a given folder.
        Path file = folder.resolve(Environment.getJniLibraryFileName("rocksdbjni"));
        URLConnection source = packed.openConnection();
        if (!(source instanceof JarURLConnection jar
                && hasChecksum(file, jar.getJarEntry().getCrc()))) {
            try (InputStream in = source.getInputStream()) {
                Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
            }
        }
        RocksDB.loadLibrary(List.of(folder.toString()));
    }

    private static boolean hasChecksum(Path file, long crc) throws IOException {
        if (!Files.exists(file)) {
            return false;
        }
        try (CheckedInputStream in = new CheckedInputStream(Files.newInputStream(file), new CRC32())) {
            in.transferTo(OutputStream.nullOutputStream());
            return in.getChecksum().getValue() == crc;
        }
    }
}
