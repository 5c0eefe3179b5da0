package dev.loam.server.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.server.api.Setup;

/** Counts what is in memory, for a player who asks. Its listeners run for all terrain, so they only count. */
final class Census {
    private long chunks;
    private long columns;

    private Census() {}

    static void addTo(Setup setup) {
        Census census = new Census();
        setup.onChunkLoad((world, chunk) -> census.chunks++);
        setup.onChunkUnload((world, chunk) -> census.chunks--);
        setup.onColumnLoad((world, column) -> census.columns++);
        setup.onColumnUnload((world, column) -> census.columns--);
        setup.onRequest("sandbox:census", (world, player, payload) -> {
            String answer = census.chunks + " chunks in " + census.columns + " columns";
            player.send("sandbox:census", answer.getBytes(UTF_8));
        });
    }
}
