package dev.loam.server.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.server.storage.BlockTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The text that names a terrain file's block ids: one {@code id name} a line. */
final class BlocksFile {
    private static final int MAX_BYTES = 8 << 20;

    private BlocksFile() {}

    static SortedMap<Integer, String> read(Path file) throws IOException {
        SortedMap<Integer, String> names = new TreeMap<>();
        List<String> lines = readText(file).lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).replaceAll("\\h+", " ").strip();
            try {
                if (!line.isEmpty() && !line.startsWith("#")) {
                    add(line, names);
                }
            } catch (IllegalArgumentException e) {
                throw new ToolException(file + ", line " + (i + 1) + ": " + e.getMessage());
            }
        }
        if (names.isEmpty()) {
            throw new ToolException(file + " names no block");
        }
        return names;
    }

    static String format(List<String> names) {
        return IntStream.range(0, names.size())
                .mapToObj(id -> id + " " + names.get(id) + "\n")
                .collect(Collectors.joining());
    }

    private static String readText(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new ToolException(file + " is a directory, not a blocks file");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new ToolException(file + " is over " + (MAX_BYTES >> 20) + " MiB, too large for a blocks file");
            }
            String text = new String(bytes, UTF_8);
            if (text.indexOf('\0') >= 0) {
                throw new ToolException(file + " is not UTF-8 text: it is UTF-16, or not a blocks file");
            }
            return text.replace("\uFEFF", "");
        }
    }

    private static void add(String line, SortedMap<Integer, String> names) {
        String[] fields = line.split(" ", -1);
        if (fields.length != 2 || !fields[0].matches("\\d{1,9}")) {
            throw new IllegalArgumentException("expected an id, a space and a name, such as `0 air`");
        }
        int id = Integer.parseInt(fields[0]);
        if (id > Character.MAX_VALUE) {
            throw new IllegalArgumentException("id " + id + " is above " + (int) Character.MAX_VALUE);
        }
        BlockTable.requireFit(fields[1]);
        String earlier = names.put(id, fields[1]);
        if (earlier != null && !earlier.equals(fields[1])) {
            throw new IllegalArgumentException("id " + id + " is already " + earlier);
        }
    }
}
