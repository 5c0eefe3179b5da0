package dev.loam.server.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;

/** Does to a store's files what crashes and bad disks do. */
public final class StoreFiles {
    private StoreFiles() {}

    public static Path largest(Path folder, String suffix) throws IOException {
        return Disk.list(folder).stream()
                .filter(file -> file.toString().endsWith(suffix))
                .max(Comparator.comparingLong(file -> file.toFile().length()))
                .orElseThrow();
    }

    public static void flip(Path file, long offset) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[(int) offset] ^= 0x55;
        Files.write(file, bytes);
    }

    /** A copy of an open store is what a killed process leaves. */
    public static Path copy(Path from, Path to) throws IOException {
        Files.createDirectories(to);
        for (Path file : Disk.list(from)) {
            Files.copy(file, to.resolve(file.getFileName()));
        }
        return to;
    }
}
