package dev.loam.server.embed;

import dev.loam.protocol.v1.Endpoint;
import dev.loam.server.net.Directory;
import dev.loam.server.net.Whereabouts;
import dev.loam.server.ops.OpsServer;
import dev.loam.server.ops.Peers;
import dev.loam.server.storage.BanList;
import dev.loam.server.storage.StorageException;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.Supplier;

/** All that differs between a server alone with its folder and one of several on PostgreSQL. Calls come in this order. */
interface Deployment extends OpenStore {
    /** How the worlds are found. */
    record Finders(Directory directory, Peers peers) {}

    /** What is open before any world need be. */
    record Front(Supplier<Endpoint> endpoint, Whereabouts players, OpsServer ops) {}

    /** Before the game ports open. */
    Finders prepare(RunningWorlds worlds, BanList bans, MeterRegistry meters) throws StartException;

    /** Returns once the server is fit to be called ready. It adds to the parts what must stop first. */
    void open(Front front, Parts parts) throws StartException, StorageException;
}
