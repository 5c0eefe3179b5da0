package dev.loam.protocol.admin;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import com.google.gson.Strictness;

/** JSON as Loam writes it everywhere: records with their fields in snake_case, and null fields left out. */
public final class Json {
    public static final Gson GSON = new GsonBuilder()
            .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
            .setStrictness(Strictness.STRICT)
            .disableHtmlEscaping()
            .create();

    private Json() {}

    public static String write(Object value) {
        return GSON.toJson(value);
    }

    /** Indented, for a file or a terminal. */
    public static String pretty(Object value) {
        return GSON.newBuilder().setPrettyPrinting().create().toJson(value);
    }

    /** Throws {@link JsonParseException} if the text is empty, malformed or of another shape. */
    public static <T> T read(String text, Class<T> type) {
        T value = GSON.fromJson(text, type);
        if (value == null) {
            throw new JsonParseException("expected JSON, but found nothing");
        }
        return value;
    }
}
