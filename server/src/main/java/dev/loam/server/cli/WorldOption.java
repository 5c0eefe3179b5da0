package dev.loam.server.cli;

import dev.loam.protocol.Protocol;
import dev.loam.server.config.WorldConfig;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** A mixin: {@code --world}. */
final class WorldOption {
    @Option(names = "--world", paramLabel = "NAME", converter = Name.class, description = "The world (default: main).")
    String name = Protocol.DEFAULT_WORLD;

    /** A path of the admin API, for this world. More arguments may follow, each after an ampersand. */
    String path(String route) {
        return route + "?world=" + name;
    }

    static final class Name implements ITypeConverter<String> {
        @Override
        public String convert(String name) {
            if (!WorldConfig.isName(name)) {
                throw new TypeConversionException("a world's name is " + WorldConfig.NAME_RULE);
            }
            return name;
        }
    }
}
