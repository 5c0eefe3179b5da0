package dev.loam.server.storage;

/** How far a long job has come. The job reports, and any thread may look. */
public final class Progress {
    public static final long UNKNOWN = -1;
    public static final State IDLE = new State("", 0, UNKNOWN);

    /** One stage of a job. The task names its unit, as in "Writing chunks". */
    public record State(String task, long done, long total) {}

    private State state = IDLE;

    public void begin(String task, long total) {
        set(new State(task, 0, total));
    }

    public synchronized void advance(long amount) {
        state = new State(state.task(), state.done() + amount, state.total());
    }

    /** Mirrors a job that runs elsewhere. */
    public synchronized void set(State reported) {
        state = reported;
    }

    public synchronized State state() {
        return state;
    }
}
