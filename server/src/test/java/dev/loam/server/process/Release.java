package dev.loam.server.process;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;

/** The real launcher, laid out as in a release, around the classes under test. */
final class Release {
    private Release() {}

    /** Returns the path of {@code bin/loam}. */
    static Path install(Path root) throws IOException {
        Path bin = Files.createDirectories(root.resolve("bin"));
        for (String script : List.of("loam", "launch.sh")) {
            Files.copy(Path.of("../bin", script), bin.resolve(script), StandardCopyOption.COPY_ATTRIBUTES);
        }
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, classPath());
        Path jar = Files.createDirectories(root.resolve("lib")).resolve("loam-server.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return bin.resolve("loam");
    }

    private static String classPath() {
        return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.endsWith("test-classes"))
                .map(entry -> Path.of(entry).toUri().toString())
                .collect(Collectors.joining(" "));
    }
}
