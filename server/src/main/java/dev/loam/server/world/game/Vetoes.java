package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Protocol;
import dev.loam.server.api.Refusal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Asks modules whether a chunk may leave memory, and keeps those that may not. It knows only of the ones it keeps. */
final class Vetoes {
    private static final int MAX_VETOES = 1 << 16;
    private static final int VETO_BYTES = 384;

    private final Game game;
    private final Map<ChunkPos, Host.Hold> holds = new LinkedHashMap<>();

    Vetoes(Game game) {
        this.game = game;
    }

    /** Returns whether a module has kept the chunk. One that fails has not. */
    boolean keep(ChunkPos chunk) {
        if (game.rules.unloadChecks.isEmpty() || holds.size() >= MAX_VETOES) {
            return false;
        }
        Throwable thrown = game.callbacks.attemptAll(game.rules.unloadChecks, check -> check.accept(game.world, chunk));
        String reason = game.callbacks.finish(thrown);
        if (thrown instanceof Refusal) {
            holds.put(chunk, game.host.hold(List.of(chunk), "a veto of module " + game.stage.module() + ": " + reason));
        }
        game.flushIfFull();
        return thrown instanceof Refusal;
    }

    /** Asks again, once a second. */
    void tick() {
        if (game.tick % Protocol.TICKS_PER_SECOND == 0) {
            for (ChunkPos chunk : List.copyOf(holds.keySet())) {
                Host.Hold old = holds.remove(chunk);
                keep(chunk);
                Objects.requireNonNull(old).release();
            }
        }
    }

    long memoryBytes() {
        return (long) holds.size() * VETO_BYTES;
    }
}
