package dev.loam.sim.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.v1.EditResult;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Appends to a ledger, carrying on where the last round stopped. */
public final class Ledger implements Closeable {
    static final String FORMAT = "loam-ledger-1";
    /** A line of its own: the line above is unfinished, and means nothing. */
    static final String CUT = "cut;";

    private final String world;
    private final Writer out;
    private final boolean isKept;
    private final Map<BlockPos, Integer> cellsUsed;
    private @Nullable Site site;
    private long lastId;
    private @Nullable IOException failure;

    private Ledger(String world, @Nullable Writer out, LedgerReader past) {
        this.world = world;
        this.out = out == null ? Writer.nullWriter() : out;
        isKept = out != null;
        cellsUsed = past.cellsUsed;
        site = past.site;
        lastId = past.lastId;
    }

    /** For a run that keeps no ledger. */
    public static Ledger discarding(String world) {
        return new Ledger(world, null, new LedgerReader(world));
    }

    public static Ledger append(Path file, String world) throws IOException {
        LedgerReader past = new LedgerReader(world);
        // Before the lock is taken, since closing any other handle on the file would release it.
        long sizeRead = Files.exists(file) ? Files.size(file) : 0;
        if (sizeRead > 0) {
            past.read(file, entry -> {});
        }
        FileChannel channel = FileChannel.open(file, CREATE, APPEND);
        if (channel.tryLock() == null || channel.size() != sizeRead) {
            channel.close();
            throw new IOException("another run is writing the ledger " + file);
        }
        Ledger ledger = new Ledger(world, new BufferedWriter(Channels.newWriter(channel, UTF_8), 1 << 16), past);
        if (sizeRead > 0) {
            ledger.write(past.endsUnfinished ? "\n" + CUT : "");
        }
        return ledger;
    }

    /** The site of earlier rounds; or else the one given, which is then recorded. */
    public synchronized Site siteOr(Site fresh) {
        if (site == null) {
            site = fresh;
            write(FORMAT + " " + world + " " + Batch.format(fresh.middle()) + " " + fresh.halfSide() + ";");
        }
        return site;
    }

    /** How many of a plot's cells earlier rounds wrote to, or may have. */
    public int cellsUsed(BlockPos plotCenter) {
        return cellsUsed.getOrDefault(plotCenter, 0);
    }

    /** Returns the edit's number. */
    public synchronized long sent(Batch batch) {
        lastId++;
        if (isKept) {
            write("sent " + lastId + " " + batch + ";");
        }
        return lastId;
    }

    public synchronized void answered(long id, EditResult.Status status) {
        if (isKept) {
            write(status == EditResult.Status.COMMITTED ? "acked " + id + ";" : "refused " + id + " " + status + ";");
        }
    }

    /** Throws if any write has failed. */
    public synchronized void flush() throws IOException {
        if (failure != null) {
            throw failure;
        }
        out.flush();
    }

    @Override
    public synchronized void close() throws IOException {
        try (out) {
            flush();
        }
    }

    private void write(String line) {
        try {
            if (failure == null) {
                out.write(line + "\n");
            }
        } catch (IOException e) {
            failure = e;
        }
    }
}
