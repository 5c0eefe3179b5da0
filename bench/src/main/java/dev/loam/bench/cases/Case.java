package dev.loam.bench.cases;

import dev.loam.bench.rig.Setup;
import java.io.IOException;
import java.util.List;

/** A named piece of work, and the way in which a server is started for it. */
public record Case(String name, Setup setup, Work work) {
    /** Both servers do these. Those that follow each other on {@link Setup#HILLS} share a process, and so its warmth. */
    public static final List<Case> SIDE_BY_SIDE = List.of(
            new Case("cold", Setup.HILLS, Joining::cold),
            new Case("join", Setup.HILLS, Joining::oneByOne),
            new Case("warm", Setup.HILLS, Joining::warm),
            new Case("fly", Setup.HILLS, Moving::fly),
            new Case("crowd", Setup.CROWD, Moving::crowd),
            new Case("memory", Setup.HILLS_WEIGHED, Weighing::generated),
            new Case("disk", Setup.STORED, Joining::disk),
            new Case("stored_memory", Setup.STORED_WEIGHED, Weighing::stored));

    /** Only Loam does these. */
    public static final List<Case> ALONE = List.of(
            new Case("crowd_2000", Setup.DEFAULTS, (stage, figures) -> Alone.crowd(stage, figures, 2000)),
            new Case("crowd_3000", Setup.DEFAULTS, (stage, figures) -> Alone.crowd(stage, figures, 3000)),
            new Case("fly_150", Setup.DEFAULTS, Alone::fliers),
            new Case("edits", Setup.DEFAULTS, (stage, figures) -> Alone.edits(stage, figures, 8)),
            new Case("single_edits", Setup.DEFAULTS, (stage, figures) -> Alone.edits(stage, figures, 1)),
            new Case("logins_1000", Setup.DEFAULTS, Alone::logins),
            new Case("teleporter", Setup.DEFAULTS, Alone::teleporter),
            new Case("horizon", Setup.DEFAULTS, Horizon::compare),
            new Case("idle", Setup.DEFAULTS, Alone::idle),
            new Case("websocket", Setup.HILLS, Transports::compare),
            new Case("cold_tls", Setup.HILLS_TLS, Joining::cold),
            new Case("warm_tls", Setup.HILLS_TLS, Joining::warm));

    /** It throws if the server did not deliver. The figures put until then stay in the report. */
    public interface Work {
        void run(Stage stage, Figures figures) throws IOException;
    }
}
