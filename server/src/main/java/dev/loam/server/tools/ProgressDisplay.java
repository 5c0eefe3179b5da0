package dev.loam.server.tools;

import dev.loam.server.storage.Progress;
import java.io.PrintStream;
import java.util.Timer;
import java.util.TimerTask;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Draws a job's progress as one line, from a thread of its own, and wipes it when closed. */
public final class ProgressDisplay implements AutoCloseable {
    private static final int REFRESH_MILLIS = 200;

    /** Asking the terminal for its width would unpack native code to the temporary folder. */
    private static final int WIDTH = 79;

    private final Progress progress = new Progress();
    private final Timer timer = new Timer("loam-progress", true);
    private final PrintStream out;

    private @Nullable ProgressBar bar;
    private boolean closed;

    ProgressDisplay(PrintStream out, boolean shown) {
        this.out = out;
        if (shown) {
            TimerTask refresh = new TimerTask() {
                @Override
                public void run() {
                    refresh();
                }
            };
            timer.schedule(refresh, REFRESH_MILLIS, REFRESH_MILLIS);
        }
    }

    /** Work that reports its progress. */
    public interface Job<T> {
        T run(Progress progress) throws Exception;
    }

    /** Runs a job, and draws its progress on standard error if a person is watching. */
    @SuppressWarnings("SystemConsoleNull") // True of Java 22 to 24 only, where a pipe gets a bar too.
    public static <T> T during(Job<T> job) throws Exception {
        ProgressDisplay display = new ProgressDisplay(System.err, System.console() != null);
        try (display) {
            return job.run(display.progress());
        }
    }

    Progress progress() {
        return progress;
    }

    private synchronized void refresh() {
        Progress.State state = progress.state();
        if (closed || state.equals(Progress.IDLE)) {
            return;
        }
        if (bar == null || !bar.getTaskName().equals(state.task())) {
            wipe();
            bar = new ProgressBarBuilder()
                    .setTaskName(state.task())
                    .setInitialMax(state.total())
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(REFRESH_MILLIS)
                    .continuousUpdate() // Or a step that is made while it draws may never be shown.
                    .setConsumer(new DelegatingProgressBarConsumer(line -> out.print("\r" + line), WIDTH))
                    .build();
        }
        bar.stepTo(state.done());
    }

    private void wipe() {
        if (bar != null) {
            bar.close();
            bar = null;
            out.print("\r" + " ".repeat(WIDTH) + "\r");
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        timer.cancel();
        wipe();
    }
}
