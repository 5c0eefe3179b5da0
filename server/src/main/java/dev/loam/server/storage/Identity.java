package dev.loam.server.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.protocol.admin.AtomicFiles;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.UUID;

/** The file that gives a folder's format version, and the random id by which its backups are told from others'. */
public record Identity(String id) {
    public static Identity random() {
        return new Identity(UUID.randomUUID().toString());
    }

    /** Throws if the format is not the one that this version of Loam reads. */
    public static Identity read(Path file) throws IOException {
        Properties fields = new Properties();
        fields.load(new StringReader(new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "")));
        String format = fields.getProperty("format", "").strip();
        String id = fields.getProperty("id", "").strip();
        if (format.matches("\\d{1,9}") && Integer.parseInt(format) > Envelope.FORMAT_VERSION) {
            throw new IOException("it has format version %s, but this Loam reads only version %d; use a newer Loam"
                    .formatted(format, Envelope.FORMAT_VERSION));
        }
        if (!format.equals(String.valueOf(Envelope.FORMAT_VERSION)) || id.isEmpty()) {
            throw new IOException(file + " is damaged: it should give a format and an id");
        }
        return new Identity(id);
    }

    public void write(Path file) throws IOException {
        AtomicFiles.write(file, "format=" + Envelope.FORMAT_VERSION + "\nid=" + id + "\n");
    }
}
