package dev.loam.bench.cases;

import com.google.gson.JsonObject;
import dev.loam.bench.rig.Usage;
import java.math.BigDecimal;
import java.math.MathContext;

/** What one case measured on one server, in the order in which it was put. */
public final class Figures {
    /** A case with moving bots puts this: false if the server left some of the work undone. */
    public static final String KEPT_UP = "kept_up";

    public static final String COMPILER_SHARE = "compiler_share_of_cpu";

    private static final MathContext DIGITS = new MathContext(4);

    private final JsonObject json = new JsonObject();

    public double get(String name) {
        return json.get(name).isJsonNull()
                ? Double.POSITIVE_INFINITY
                : json.get(name).getAsDouble();
    }

    public JsonObject json() {
        return json;
    }

    public Figures put(String name, long value) {
        json.addProperty(name, value);
        return this;
    }

    /** JSON has no infinity, so a value that is not finite becomes null. */
    public Figures put(String name, double value) {
        json.addProperty(name, Double.isFinite(value) ? new BigDecimal(value, DIGITS).doubleValue() : null);
        return this;
    }

    public Figures put(String name, boolean value) {
        json.addProperty(name, value);
        return this;
    }

    Figures put(Usage window) {
        return put("seconds", window.wallSeconds())
                .put("cpu_seconds", window.cpuSeconds())
                .put("cores", window.cores())
                .put(COMPILER_SHARE, window.compilerShare());
    }
}
