package dev.loam.server.config;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What has been set under {@code game}, kept as text until each module says what its keys are. Immutable. */
public final class ModuleSettings {
    private static final String PREFIX = "game.";

    private final Map<String, Layers.Given> given;

    ModuleSettings(Map<String, Layers.Given> given) {
        this.given = given;
    }

    /** The modules that have something set. */
    public List<String> modules() {
        return given.keySet().stream()
                .map(key -> key.substring(PREFIX.length(), key.lastIndexOf('.')))
                .distinct()
                .toList();
    }

    /** A module's section, as a record like the one with its defaults. Throws {@link ConfigException} at a mistake. */
    public <R extends Record> R read(String module, R defaults) {
        @SuppressWarnings("unchecked") // A record's class is final.
        Class<R> type = (Class<R>) defaults.getClass();
        RecordComponent[] components = type.getRecordComponents();
        List<String> keys = Arrays.stream(components)
                .map(component -> key(module, component))
                .toList();
        requireOnly(module, keys);
        try {
            Object[] values = new Object[components.length];
            for (int i = 0; i < values.length; i++) {
                Layers.Given value = given.get(keys.get(i));
                Method accessor = components[i].getAccessor();
                accessor.setAccessible(true);
                values[i] = value == null ? accessor.invoke(defaults) : parse(value, components[i].getType());
            }
            Constructor<R> constructor = type.getDeclaredConstructor(
                    Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return constructor.newInstance(values);
        } catch (InvocationTargetException e) {
            throw new ConfigException(
                    PREFIX + module + ": " + e.getTargetException().getMessage());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot make a " + type.getName(), e);
        }
    }

    /** Throws {@link ConfigException} if the module's section has any other key. */
    public void requireOnly(String module, List<String> keys) {
        given.forEach((key, value) -> {
            if (key.startsWith(PREFIX + module + ".") && !keys.contains(key)) {
                throw new ConfigException("unknown key " + value.key() + " (" + value.origin() + "); "
                        + (keys.isEmpty()
                                ? "that module has no settings"
                                : "the nearest valid key is " + Spelling.nearest(key, keys)));
            }
        });
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ModuleSettings that && given.equals(that.given);
    }

    @Override
    public int hashCode() {
        return given.hashCode();
    }

    private static String key(String module, RecordComponent component) {
        return PREFIX + module + "."
                + component.getName().replaceAll("([A-Z])", "_$1").toLowerCase(Locale.ROOT);
    }

    private static Object parse(Layers.Given value, Class<?> type) {
        String text = value.text();
        try {
            return switch (type.getSimpleName()) {
                case "int" -> Integer.valueOf(text);
                case "long" -> Long.valueOf(text);
                case "double" -> Double.valueOf(text);
                case "boolean" -> Values.hocon(text).getBoolean("value");
                case "Duration" -> Values.parseDuration(text);
                case "String" -> text;
                default -> throw new IllegalStateException("a setting cannot be a " + type.getName());
            };
        } catch (IllegalArgumentException | com.typesafe.config.ConfigException e) {
            String expected = switch (type.getSimpleName()) {
                case "boolean" -> "true or false";
                case "Duration" -> "a time with its unit";
                case "double" -> "a number";
                default -> "a whole number";
            };
            throw new ConfigException(value.key() + " = " + text + " (" + value.origin() + ") must be " + expected);
        }
    }
}
