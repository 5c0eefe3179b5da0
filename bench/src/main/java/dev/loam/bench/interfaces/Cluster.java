package dev.loam.bench.interfaces;

import dev.loam.bench.interfaces.Timings.Size;
import dev.loam.bench.loam.LoamServer;
import dev.loam.bench.loam.Site;
import dev.loam.bench.rig.Postgres;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import java.io.IOException;
import java.util.List;

/** The commands and routes of servers that share a database. The database's own CPU is not counted. */
final class Cluster {
    private Cluster() {}

    static void time(Stopwatch folder) throws IOException {
        Site site = folder.site().with(Postgres.create("scale" + folder.scale()).environment());
        Size stored = folder.size(300, "built chunks");
        folder.on(site).command("copy --to postgres", "", stored, "verified");

        Stopwatch first = folder.on(site.in("first" + folder.scale()));
        try (LoamServer owner = first.serve("loam serve, on PostgreSQL", stored);
                LoamServer _ = site.in("second" + folder.scale()).serve()) {
            Stopwatch watch = first.on(owner);
            Size players = watch.size(10, "players");
            List<WorldClient> crowd = owner.gather((int) players.count(), 64, n -> new BlockPos(8L * n, 48, 0));
            Routes routes = new Routes(watch, owner);
            routes.time("GET /api/servers", "", players, "main");
            watch.command("servers", "", players, "standby");
            watch.command("drain", "", players, "main to");
            routes.time("DELETE /api/drain", "", players, "");
            crowd.forEach(WorldClient::close);
        }
        folder.on(site.in("copied" + folder.scale())).command("copy --to folder", "", stored, "verified");
    }
}
