package dev.loam.bench.cases;

import dev.loam.bench.rig.Bot;
import dev.loam.bench.rig.Receipts;
import dev.loam.bench.rig.Waits;
import dev.loam.protocol.Position;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Bots that share their receipts and leave together. Owned by the main thread. */
final class Group implements AutoCloseable {
    final Receipts receipts = new Receipts();
    final List<Bot> bots = new ArrayList<>();
    private final Stage stage;
    private final int firstNumber;

    /** Makes room for the bots numbered from {@code firstNumber}, which no other group may be using. */
    Group(Stage stage, int firstNumber, int size) throws IOException {
        this.stage = stage;
        this.firstNumber = firstNumber;
        stage.server.admit(firstNumber + size);
    }

    /** Logs a bot in at each place, all at once, and returns the seconds until the last has a whole view. */
    double join(List<Position> places, int viewBlocks) {
        long startNanos = System.nanoTime();
        int first = bots.size();
        places.forEach(at -> bots.add(stage.server.join(firstNumber + bots.size(), at, viewBlocks, receipts)));
        long lastNanos = startNanos;
        for (Bot bot : bots.subList(first, bots.size())) {
            lastNanos = Math.max(lastNanos, Waits.get(bot.wholeView(), "a whole view"));
        }
        receipts.requireNoFailure();
        return (lastNanos - startNanos) / 1e9;
    }

    long bytesReceived() {
        return bots.stream().mapToLong(Bot::bytesReceived).sum();
    }

    @Override
    public void close() {
        bots.forEach(Bot::leave);
    }
}
