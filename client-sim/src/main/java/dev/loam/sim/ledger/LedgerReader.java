package dev.loam.sim.ledger;

import dev.loam.protocol.BlockPos;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a ledger, holding only the edits that it has no answer to yet. For one thread. */
public final class LedgerReader {
    private final String world;
    private final Map<Long, Batch> unanswered = new LinkedHashMap<>();

    final Map<BlockPos, Integer> cellsUsed = new HashMap<>();

    @Nullable
    Site site;

    long lastId;
    boolean endsUnfinished;

    LedgerReader(String world) {
        this.world = world;
    }

    /** Every edit, by the centre of its plot. */
    public static Map<BlockPos, List<Entry>> byPlot(Path file, String world) throws IOException {
        Map<BlockPos, List<Entry>> plots = new LinkedHashMap<>();
        LedgerReader reader = new LedgerReader(world);
        reader.read(
                file,
                entry -> plots.computeIfAbsent(reader.plotOf(entry.batch()), plot -> new ArrayList<>())
                        .add(entry));
        return plots;
    }

    void read(Path file, Consumer<Entry> entries) throws IOException {
        try (BufferedReader in = Files.newBufferedReader(file)) {
            int number = 0;
            int unfinished = 0;
            for (String raw = in.readLine(); raw != null; raw = in.readLine()) {
                number++;
                String line = raw.replace("\uFEFF", "").strip();
                // A run that is killed may leave half a line, which the next run marks before it goes on.
                if (line.equals(Ledger.CUT)) {
                    unfinished = 0;
                } else if (!line.isEmpty() && unfinished != 0) {
                    throw malformed(file, unfinished, "it does not end with ;");
                } else if (line.endsWith(";")) {
                    try {
                        accept(words(line.substring(0, line.length() - 1)), entries);
                    } catch (IllegalArgumentException e) {
                        throw malformed(
                                file, number, e instanceof NumberFormatException ? "bad number" : e.getMessage());
                    }
                } else if (!line.isEmpty()) {
                    unfinished = number;
                }
            }
            endsUnfinished = unfinished != 0;
            if (site == null && endsUnfinished) {
                throw malformed(file, unfinished, "it does not end with ;");
            }
        }
        unanswered.forEach((id, batch) -> entries.accept(new Entry(id, batch, Entry.Fate.UNANSWERED)));
    }

    private void accept(List<String> words, Consumer<Entry> entries) {
        if (site == null) {
            site = header(words);
            return;
        }
        if (words.size() < 2) {
            throw new IllegalArgumentException("it has no edit's number");
        }
        long id = Long.parseLong(words.get(1));
        switch (words.get(0)) {
            case "sent" -> sent(id, Batch.parse(words.subList(2, words.size())));
            case "acked" -> entries.accept(answered(id, Entry.Fate.ACKED));
            case "refused" -> entries.accept(answered(id, Entry.Fate.REFUSED));
            default -> throw new IllegalArgumentException("it must begin with sent, acked or refused");
        }
    }

    private Site header(List<String> words) {
        if (words.size() != 4 || !words.get(0).equals(Ledger.FORMAT)) {
            throw new IllegalArgumentException("a ledger begins with " + Ledger.FORMAT + " WORLD X,Y,Z HALF_SIDE;");
        }
        if (!words.get(1).equals(world)) {
            throw new IllegalArgumentException("the ledger is of another world than " + world + ": give its --world");
        }
        int halfSide = Integer.parseInt(words.get(3));
        if (halfSide < 0 || halfSide > Site.MAX_HALF_SIDE) {
            throw new IllegalArgumentException("a plot's half side is from 0 to " + Site.MAX_HALF_SIDE);
        }
        return new Site(Batch.parseBlock(words.get(2)), halfSide);
    }

    private void sent(long id, Batch batch) {
        if (id <= lastId) {
            throw new IllegalArgumentException("edit " + id + " is out of order");
        }
        lastId = id;
        unanswered.put(id, batch);
        cellsUsed.merge(plotOf(batch), batch.size(), Integer::sum);
    }

    private Entry answered(long id, Entry.Fate fate) {
        Batch batch = unanswered.remove(id);
        if (batch == null) {
            throw new IllegalArgumentException("edit " + id + " was not sent, or has an answer already");
        }
        return new Entry(id, batch, fate);
    }

    private BlockPos plotOf(Batch batch) {
        return Objects.requireNonNull(site).centerOf(batch.first());
    }

    private static List<String> words(String line) {
        return Arrays.stream(line.replace('\t', ' ').split(" ", -1))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    private static IOException malformed(Path file, int line, @Nullable String why) {
        return new IOException("line " + line + " of the ledger " + file + ": " + why);
    }
}
