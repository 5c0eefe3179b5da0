package dev.loam.bench.cases;

import dev.loam.bench.loam.LoamServer;
import dev.loam.bench.rig.Usage;
import dev.loam.protocol.Position;
import java.io.IOException;
import java.util.List;

/** The waves of {@code warm}, over TCP and over WebSocket in turn. Resident terrain leaves little else to the cost. */
final class Transports {
    private static final int BOTS = 100;
    private static final int ROUNDS = 2;

    /** What one transport's waves have cost. */
    private static final class Cost {
        private Usage usage = Usage.NONE;
        private long chunks;

        void add(Joining.Waves waves) {
            usage = usage.plus(waves.window());
            chunks += waves.terrain().nonUniformChunks();
        }

        double microsPerChunk() {
            return 1e6 * usage.cpuSeconds() / chunks;
        }
    }

    private Transports() {}

    static void compare(Stage stage, Figures figures) throws IOException {
        LoamServer server = stage.loam();
        List<Position> places = Places.wave(bot -> Places.WARM.at(bot % Joining.WAVE_BOTS), 0, BOTS);
        Cost tcp = new Cost();
        Cost web = new Cost();
        try (Group keepers = new Group(stage, BOTS, Joining.WAVE_BOTS)) {
            keepers.join(places.subList(0, Joining.WAVE_BOTS), Places.VIEW_BLOCKS);
            stage.warmUp(figures, wave -> {
                server.useWebSocket(wave % 2 == 1);
                Joining.joinAndLeave(stage, places);
            });
            stage.rest();
            for (int wave = 0; wave < 2 * ROUNDS * stage.effort.warmWaves(); wave++) {
                // Each goes first as often as second, so that a drift favours neither.
                boolean overWeb = (wave + 1) % 4 >= 2;
                server.useWebSocket(overWeb);
                (overWeb ? web : tcp).add(Joining.measure(stage, new Figures(), 1, _ -> places));
            }
            keepers.receipts.requireNoFailure();
        } finally {
            server.useWebSocket(false);
        }
        figures.put(tcp.usage.plus(web.usage))
                .put("tcp_cpu_micros_per_non_uniform_chunk", tcp.microsPerChunk())
                .put("websocket_cpu_micros_per_non_uniform_chunk", web.microsPerChunk())
                .put("websocket_over_tcp", web.microsPerChunk() / tcp.microsPerChunk());
    }
}
