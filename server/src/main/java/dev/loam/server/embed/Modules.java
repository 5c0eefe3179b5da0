package dev.loam.server.embed;

import dev.loam.server.api.GameModule;
import dev.loam.server.config.WorldConfig;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** Finds game modules: those on the class path, the sandbox among them, and those in the jars of a folder. */
public final class Modules {
    private static final String DEFAULT_FOLDER = "modules";

    private Modules() {}

    /** New instances, for one world. Jars are taken in the order of their names. */
    public static List<GameModule> find(Path dataDir, WorldConfig config) throws StartException {
        Path given = config.modules().directory();
        Path folder = given == null ? dataDir.resolve(DEFAULT_FOLDER) : given;
        if (given != null && !Files.isDirectory(given)) {
            throw StartException.misconfigured("modules.directory is " + given + ", which is not a folder");
        }
        try {
            ClassLoader parent = Modules.class.getClassLoader();
            // Never closed, since a module may load a class at any time. Its files close when it is collected.
            return load(Files.isDirectory(folder) ? new URLClassLoader(jars(folder), parent) : parent);
        } catch (IOException | ServiceConfigurationError | LinkageError e) {
            throw StartException.failed(
                    "cannot load the modules in " + folder + ": " + e.getMessage()
                            + (e.getCause() == null ? "" : ": " + e.getCause()),
                    e);
        }
    }

    /** New instances of the modules that a class loader has. */
    public static List<GameModule> load(ClassLoader loader) {
        return ServiceLoader.load(GameModule.class, loader).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }

    private static URL[] jars(Path folder) throws IOException {
        List<URL> jars = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.sorted().toList()) {
                if (file.getFileName().toString().matches("(?i)[^.].*\\.jar")) {
                    // A class loader passes over a broken jar in silence, and the game would start without its rules.
                    try {
                        new JarFile(file.toFile()).close();
                    } catch (IOException e) {
                        throw new IOException(file.getFileName() + " cannot be read as a jar", e);
                    }
                    jars.add(file.toUri().toURL());
                }
            }
        }
        return jars.toArray(URL[]::new);
    }
}
