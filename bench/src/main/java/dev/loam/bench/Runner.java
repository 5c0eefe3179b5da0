package dev.loam.bench;

import dev.loam.bench.cases.Case;
import dev.loam.bench.cases.Effort;
import dev.loam.bench.cases.Figures;
import dev.loam.bench.cases.Stage;
import dev.loam.bench.rig.BenchFailure;
import dev.loam.bench.rig.Contender;
import dev.loam.bench.rig.Setup;
import dev.loam.bench.rig.Waits;
import dev.loam.bench.rig.Workshop;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Takes one contender through its cases, with one server at a time. A case that fails does not stop the next. */
record Runner(Workshop workshop, Effort effort, @Nullable Path profiler, Report report) {
    void run(Contender contender, List<Case> cases) {
        Stage stage = null;
        for (int i = 0; i < cases.size(); i++) {
            Case work = cases.get(i);
            System.out.println(work.name() + " on " + contender.name());
            long startNanos = System.nanoTime();
            Figures figures = new Figures();
            String failure = null;
            try {
                if (stage == null) {
                    stage = new Stage(contender.start(work.setup()), work.setup(), workshop, effort, profiler);
                }
                stage.run(work, figures, workshop.logs().resolve(contender.name() + "-" + work.name() + ".collapsed"));
            } catch (BenchFailure | IOException e) {
                failure = e instanceof BenchFailure ? e.getMessage() : e.toString();
            }
            boolean shares = work.setup() == Setup.HILLS
                    && i + 1 < cases.size()
                    && cases.get(i + 1).setup() == Setup.HILLS;
            if (stage != null && (failure != null || !shares)) {
                stage.close();
                stage = null;
            }
            report.add(contender.name(), work.name(), figures, failure);
            figures.json().asMap().forEach((name, value) -> System.out.printf("  %-40s %s%n", name, value));
            System.out.printf(
                    Locale.ROOT,
                    "  %s, after %.0f s%n",
                    failure == null ? "done" : "FAILED: " + failure,
                    Waits.secondsSince(startNanos));
        }
    }
}
