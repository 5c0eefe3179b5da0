package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Protocol;
import dev.loam.server.api.Refusal;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** Asks modules whether a chunk may leave memory, and keeps those that may not. It knows only of the ones it keeps. */
final class Vetoes {
    private static final int MAX_VETOES = 1 << 16;
    private static final int VETO_BYTES = 384;

    private final Game game;
    private final Queue<Veto> oldestFirst = new ArrayDeque<>();

    private record Veto(ChunkPos chunk, Host.Hold hold, long endTick) {}

    Vetoes(Game game) {
        this.game = game;
    }

    /** Returns whether a module has kept the chunk. One that fails has not. */
    boolean keep(ChunkPos chunk) {
        if (game.rules.unloadChecks.isEmpty() || oldestFirst.size() >= MAX_VETOES) {
            return false;
        }
        Throwable thrown = game.callbacks.attemptAll(game.rules.unloadChecks, check -> check.accept(game.world, chunk));
        String reason = game.callbacks.finish(thrown);
        if (thrown instanceof Refusal) {
            Host.Hold hold = game.host.hold(List.of(chunk), "a veto of module " + game.stage.module() + ": " + reason);
            oldestFirst.add(new Veto(chunk, hold, game.tick + Protocol.TICKS_PER_SECOND));
        }
        game.flushIfFull();
        return thrown instanceof Refusal;
    }

    /** Asks again about each a second after the last time, so that they do not all fall in one tick. */
    void tick() {
        while (!oldestFirst.isEmpty() && oldestFirst.element().endTick <= game.tick) {
            Veto old = oldestFirst.remove();
            keep(old.chunk);
            old.hold.release();
        }
    }

    long memoryBytes() {
        return (long) oldestFirst.size() * VETO_BYTES;
    }
}
