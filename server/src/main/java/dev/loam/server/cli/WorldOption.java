package dev.loam.server.cli;

import dev.loam.protocol.Protocol;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** A mixin: {@code --world}. */
final class WorldOption {
    @Option(names = "--world", paramLabel = "NAME", converter = Known.class, description = "The world (default: main).")
    String name = Protocol.DEFAULT_WORLD;

    /** A path of the admin API, for this world. More arguments may follow, each after an ampersand. */
    String path(String route) {
        return route + "?world=" + name;
    }

    static final class Known implements ITypeConverter<String> {
        @Override
        public String convert(String name) {
            if (!name.equals(Protocol.DEFAULT_WORLD)) {
                throw new TypeConversionException(
                        "there is no world '" + name + "': the only one is " + Protocol.DEFAULT_WORLD);
            }
            return name;
        }
    }
}
