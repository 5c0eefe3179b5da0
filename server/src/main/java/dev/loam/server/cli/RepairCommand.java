package dev.loam.server.cli;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.server.embed.OpenStore;
import dev.loam.server.storage.StorageException;
import dev.loam.server.tools.Repair;
import dev.loam.server.tools.StoppedWorld;
import dev.loam.server.tools.ToolException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "repair",
        description = "Reset one damaged record of a stopped world, keeping its bytes. `loam check` finds them.",
        subcommands = {
            RepairCommand.Chunk.class,
            RepairCommand.Tiles.class,
            RepairCommand.Ticket.class,
            RepairCommand.Player.class
        })
final class RepairCommand {
    record Result(String reset) {}

    abstract static class Reset extends OfflineCommand {

        abstract String reset(Repair repair) throws ToolException, StorageException;

        @Override
        public final Integer call() throws Exception {
            try (OpenStore folder = StoppedWorld.openExisting(location(), world.name)) {
                output.print(
                        new Result(reset(new Repair(folder.store(), world.name))),
                        result -> "Reset " + result.reset() + "; its damaged bytes are kept in quarantine");
            }
            return ExitCode.OK;
        }
    }

    @Command(name = "chunk", description = "Reset a damaged chunk, so that it is generated anew.")
    static final class Chunk extends Reset {
        @Parameters(index = "0", paramLabel = "CX")
        long x;

        @Parameters(index = "1", paramLabel = "CY")
        long y;

        @Parameters(index = "2", paramLabel = "CZ")
        long z;

        @Mixin
        FaceOption face = new FaceOption();

        @Override
        String reset(Repair repair) throws ToolException, StorageException {
            return repair.chunk(new ChunkPos(face.number(), x, y, z));
        }
    }

    @Command(name = "tiles", description = "Make damaged tiles of far terrain anew, from the stored chunks.")
    static final class Tiles extends Reset {
        @Override
        String reset(Repair repair) throws ToolException, StorageException {
            return repair.tiles();
        }
    }

    @Command(name = "ticket", description = "Remove a damaged ticket.")
    static final class Ticket extends Reset {
        @Parameters(index = "0", paramLabel = "CX")
        long x;

        @Parameters(index = "1", paramLabel = "CZ")
        long z;

        @Mixin
        FaceOption face = new FaceOption();

        @Option(names = "--owner", required = true, paramLabel = "O", description = "The ticket's owner.")
        String owner = "";

        @Override
        String reset(Repair repair) throws ToolException, StorageException {
            return repair.ticket(new ColumnPos(face.number(), x, z), owner);
        }
    }

    @Command(name = "player", description = "Reset a player's damaged record, so that they start at spawn.")
    static final class Player extends Reset {
        @Parameters(paramLabel = "NAME")
        String name = "";

        @Override
        String reset(Repair repair) throws ToolException, StorageException {
            return repair.player(name);
        }
    }
}
