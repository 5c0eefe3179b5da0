package dev.loam.server.embed.cluster;

import dev.loam.protocol.admin.AtomicFiles;
import dev.loam.server.auth.Secrets;
import dev.loam.server.auth.Tls;
import dev.loam.server.embed.DataFolder;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.postgres.Database;
import dev.loam.server.storage.postgres.SharedValues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a data folder's secrets the same as the cluster's. The first server gives them. Each then has copies in its
 * folder, where commands look for them, and one that is replaced there while it runs is replaced everywhere.
 */
public final class SharedKeys {
    private static final Logger LOG = LoggerFactory.getLogger(SharedKeys.class);

    private final SharedValues shared;
    private final Path folder;
    private final Map<String, String> agreed = new HashMap<>();

    private SharedKeys(Database database, Path folder) {
        shared = new SharedValues(database);
        this.folder = folder;
    }

    /** Where the folder and the cluster differ, the cluster wins. */
    public static SharedKeys adopt(Database database, Path folder) throws IOException, StorageException {
        SharedKeys keys = new SharedKeys(database, folder);
        keys.adopt(Secrets.open(folder).byFile());
        return keys;
    }

    /** So that one fingerprint pins every server. It is read only at a start. */
    public void adoptCertificate() throws IOException, StorageException {
        adopt(Tls.selfSignedByFile(folder));
    }

    /** For one thread, about once a second. */
    void sync() throws IOException {
        try {
            SortedMap<String, String> own = Secrets.open(folder).byFile();
            SortedMap<String, String> changed = new TreeMap<>(own);
            changed.entrySet().removeAll(agreed.entrySet());
            if (!changed.isEmpty()) {
                shared.replace(changed);
                LOG.info("Gave the other servers the new {}", String.join(" and ", changed.keySet()));
            }
            copyDown(own);
        } catch (StorageException e) {
            LOG.debug("The secrets stay as they are: {}", e.getMessage());
        }
    }

    private void adopt(SortedMap<String, String> own) throws IOException, StorageException {
        shared.offer(own);
        Map<String, String> theirs = shared.all();
        for (Map.Entry<String, String> file : own.entrySet()) {
            Path kept = folder.resolve(file.getKey() + ".own");
            // The folder's own world may be served again one day, with the tokens that were made for it.
            if (DataFolder.exists(folder)
                    && !file.getValue().equals(theirs.get(file.getKey()))
                    && !Files.exists(kept)) {
                AtomicFiles.writePrivate(kept, file.getValue());
                LOG.warn("The cluster's {} replaces this folder's, which is kept as {}", file.getKey(), kept);
            }
        }
        copyDown(own);
    }

    private void copyDown(Map<String, String> own) throws IOException, StorageException {
        Map<String, String> theirs = shared.all();
        for (Map.Entry<String, String> file : own.entrySet()) {
            String text = theirs.getOrDefault(file.getKey(), file.getValue());
            if (!text.equals(file.getValue())) {
                AtomicFiles.writePrivate(folder.resolve(file.getKey()), text);
            }
            agreed.put(file.getKey(), text);
        }
    }
}
