package dev.loam.server.ops;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.loam.protocol.admin.Json;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a request's arguments into a record. Gson alone would take a missing coordinate for 0, round a long one, and
 * pass over a misspelt name. Here each component is required unless it is {@link Nullable}, and nothing else may come.
 */
final class Arguments {
    private Arguments() {}

    static <T extends Record> T read(JsonObject given, Class<T> type) {
        Map<String, RecordComponent> known = new LinkedHashMap<>();
        for (RecordComponent component : type.getRecordComponents()) {
            known.put(component.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT), component);
        }
        for (String name : given.keySet()) {
            if (!known.containsKey(name)) {
                throw ApiException.badRequest("unknown argument '" + name + "'; this takes " + known.keySet());
            }
        }
        known.forEach((name, component) -> {
            JsonElement value = given.get(name);
            if (value != null && !value.isJsonNull()) {
                check(name, value, component.getGenericType());
            } else if (!component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                throw ApiException.badRequest("'" + name + "' is missing");
            }
        });
        return Json.GSON.fromJson(given, type);
    }

    static String text(String name, JsonElement value) {
        require(value.isJsonPrimitive(), name, "a single value");
        return value.getAsString();
    }

    private static void check(String name, JsonElement value, Type type) {
        if (type instanceof ParameterizedType list) {
            require(value.isJsonArray(), name, "a list");
            value.getAsJsonArray().forEach(item -> check(name + "[]", item, list.getActualTypeArguments()[0]));
            return;
        }
        String text = text(name, value);
        if (type.equals(long.class) || type.equals(Long.class)) {
            require(isWhole(text, Long.MIN_VALUE, Long.MAX_VALUE), name, "a whole number of at most 64 bits");
        } else if (type.equals(int.class) || type.equals(Integer.class)) {
            require(isWhole(text, Integer.MIN_VALUE, Integer.MAX_VALUE), name, "a whole number of at most 32 bits");
        } else if (type.equals(boolean.class) || type.equals(Boolean.class)) {
            require(text.equals("true") || text.equals("false"), name, "true or false");
        }
    }

    private static boolean isWhole(String text, long min, long max) {
        try {
            long number = Long.parseLong(text);
            return number >= min && number <= max;
        } catch (NumberFormatException e) {
            return false;
        }
    }

    private static void require(boolean met, String name, String what) {
        if (!met) {
            throw ApiException.badRequest("'" + name + "' must be " + what);
        }
    }
}
