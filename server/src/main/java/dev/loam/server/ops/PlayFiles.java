package dev.loam.server.ops;

import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.loam.protocol.v1.ClientMessage;
import dev.loam.protocol.v1.ServerMessage;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * The browser client's files by their paths, all read when the first is wanted. A stranger's path must not reach the
 * class loader, which remembers every name that it fails to find.
 */
final class PlayFiles {
    private static final Map<String, String> TYPES =
            Map.of("js", "text/javascript; charset=utf-8", "css", "text/css; charset=utf-8", "svg", "image/svg+xml");

    @SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
    record File(String type, byte[] bytes, String tag) {
        File(String type, byte[] bytes) {
            this(type, bytes, "\"" + bytes.length + "." + Integer.toHexString(Arrays.hashCode(bytes)) + "\"");
        }
    }

    /** Apart, so that the reading need not wait for the class that starts it. */
    private static final class Once {
        static final CompletableFuture<Map<String, File>> ALL = CompletableFuture.supplyAsync(PlayFiles::read);
    }

    private PlayFiles() {}

    static CompletableFuture<Map<String, File>> all() {
        return Once.ALL;
    }

    private static Map<String, File> read() {
        try {
            URI page = Objects.requireNonNull(PlayFiles.class.getResource("play/index.html"))
                    .toURI();
            try (FileSystem jar = page.getScheme().equals("jar") ? FileSystems.newFileSystem(page, Map.of()) : null) {
                return readAround(Path.of(page));
            }
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException("cannot read the browser client's files", e);
        }
    }

    private static Map<String, File> readAround(Path page) throws IOException {
        Map<String, File> files = new HashMap<>();
        files.put("/play", new File("text/html; charset=utf-8", Files.readAllBytes(page)));
        files.put("/play/protocol.binpb", new File("application/octet-stream", schema()));
        Path folder = Objects.requireNonNull(page.getParent());
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path path : all.toList()) {
                String name = folder.relativize(path).toString().replace('\\', '/');
                String type = TYPES.get(name.substring(name.lastIndexOf('.') + 1));
                if (type != null) {
                    files.put("/play/" + name, new File(type, Files.readAllBytes(path)));
                }
            }
        }
        return Map.copyOf(files);
    }

    /** The .proto files as a descriptor set, from which the page's protobuf library reads and writes messages. */
    private static byte[] schema() {
        FileDescriptorSet.Builder set = FileDescriptorSet.newBuilder();
        addWithImports(set, ClientMessage.getDescriptor().getFile());
        addWithImports(set, ServerMessage.getDescriptor().getFile());
        return set.build().toByteArray();
    }

    private static void addWithImports(FileDescriptorSet.Builder set, FileDescriptor file) {
        file.getDependencies().forEach(imported -> addWithImports(set, imported));
        if (!set.getFileList().contains(file.toProto())) {
            set.addFile(file.toProto());
        }
    }
}
