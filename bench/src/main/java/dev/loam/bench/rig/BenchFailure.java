package dev.loam.bench.rig;

import java.util.Locale;

/** A case did not deliver what it should, so its figures mean nothing. */
public final class BenchFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BenchFailure(String message) {
        super(message);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not among the dependencies.
    public static void require(boolean condition, String format, Object... arguments) {
        if (!condition) {
            throw new BenchFailure(String.format(Locale.ROOT, format, arguments));
        }
    }
}
