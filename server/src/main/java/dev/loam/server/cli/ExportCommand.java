package dev.loam.server.cli;

import dev.loam.protocol.ChunkPos;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.embed.Location;
import dev.loam.server.tools.ChunkBox;
import dev.loam.server.tools.Export;
import dev.loam.server.tools.ProgressDisplay;
import dev.loam.server.tools.ToolException;
import java.nio.file.Path;
import java.util.Arrays;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(
        name = "export",
        description = "Write a box of a stopped or new world as a terrain file and its blocks file.",
        sortOptions = false)
final class ExportCommand extends OfflineCommand {
    @Parameters(paramLabel = "FILE", description = "The terrain file to write.")
    Path file = Path.of("");

    @Option(names = "--blocks", required = true, paramLabel = "FILE", description = "The blocks file to write.")
    Path blocks = Path.of("");

    @Option(
            names = "--from",
            required = true,
            paramLabel = "CX,CY,CZ",
            converter = Corner.class,
            description = "The chunk at one corner.")
    ChunkPos from = new ChunkPos(0, 0, 0);

    @Option(
            names = "--to",
            required = true,
            paramLabel = "CX,CY,CZ",
            converter = Corner.class,
            description = "The chunk at the opposite corner, which is included.")
    ChunkPos to = new ChunkPos(0, 0, 0);

    @Mixin
    FaceOption face = new FaceOption();

    record Result(long chunks, boolean newWorld) {}

    @Override
    public Integer call() throws Exception {
        ChunkBox box = box();
        WorldConfig settings = settings();
        Location location = location();
        boolean newWorld = !location.holds(world.name);
        if (newWorld && settings.terrain().seed() == null && settings.terrain().generator() == null) {
            throw new ToolException("there is no world '%s' in %s; to export a new one, set world.seed"
                    .formatted(world.name, location));
        }
        long chunks = ProgressDisplay.during(
                progress -> Export.run(location, settings, face.number(), box, file, blocks, progress));
        output.print(
                new Result(chunks, newWorld),
                result ->
                        "Exported " + chunks + " chunks" + (newWorld ? " of a new world, created in " + location : ""));
        return ExitCode.OK;
    }

    private ChunkBox box() {
        try {
            return new ChunkBox(from, to);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(output.command.commandLine(), e.getMessage());
        }
    }

    static final class Corner implements ITypeConverter<ChunkPos> {
        @Override
        public ChunkPos convert(String text) {
            String[] parts = text.strip().split("\\s*,\\s*", -1);
            if (parts.length != 3 || !Arrays.stream(parts).allMatch(part -> part.matches("[-+]?\\d{1,18}"))) {
                throw new TypeConversionException("'" + text + "' is not three whole numbers, such as -8,0,7");
            }
            return new ChunkPos(Long.parseLong(parts[0]), Long.parseLong(parts[1]), Long.parseLong(parts[2]));
        }
    }
}
