package dev.loam.server.cli;

import dev.loam.server.config.ServerConfig;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.tools.Import;
import dev.loam.server.tools.ProgressDisplay;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = "Load a terrain file into a stopped or new world, replacing the chunks that it holds.",
        sortOptions = false)
final class ImportCommand extends OfflineCommand {
    @Parameters(paramLabel = "FILE", description = "The terrain file, such as jungle.chunks.gz.")
    Path file = Path.of("");

    @Option(names = "--blocks", required = true, paramLabel = "FILE", description = "Its blocks, one `id name` a line.")
    Path blocks = Path.of("");

    @Mixin
    FaceOption face = new FaceOption();

    @Override
    public Integer call() throws Exception {
        WorldConfig settings = settings();
        ServerConfig server = config.source().load().config();
        output.print(
                ProgressDisplay.during(
                        progress -> Import.run(location(), settings, face.number(), file, blocks, progress)),
                result -> "Imported %d chunks, and registered %d new blocks"
                        .formatted(result.chunks(), result.newBlocks()));
        server.whyNotServed(world.name).ifPresent(output::note);
        return ExitCode.OK;
    }
}
