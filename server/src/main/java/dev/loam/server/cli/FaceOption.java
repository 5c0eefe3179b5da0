package dev.loam.server.cli;

import dev.loam.protocol.Planet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** A mixin: {@code --face}. */
final class FaceOption {
    @Option(
            names = "--face",
            paramLabel = "N",
            converter = Face.class,
            description = "On a planet, the face that the coordinates are on: 0 to 5 (default: 0).")
    @Nullable
    Integer given;

    /** How a place that the API has named ends, in print. */
    static String suffix(@Nullable Integer face) {
        return face == null ? "" : " on face " + face;
    }

    int number() {
        return given == null ? 0 : given;
    }

    /** More of a path of the admin API. */
    String argument() {
        return given == null ? "" : "&face=" + given;
    }

    static final class Face implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            if (!text.matches("\\d") || Integer.parseInt(text) >= Planet.FACES) {
                throw new TypeConversionException("a face is 0 to " + (Planet.FACES - 1));
            }
            return Integer.valueOf(text);
        }
    }
}
