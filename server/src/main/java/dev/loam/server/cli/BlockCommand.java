package dev.loam.server.cli;

import dev.loam.protocol.admin.AdminException;
import dev.loam.server.ops.BlockRoutes;
import dev.loam.server.ops.BlockRoutes.Block;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "block",
        description = "Read and change blocks.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {BlockCommand.Get.class, BlockCommand.Put.class, BlockCommand.Fill.class})
final class BlockCommand {
    private BlockCommand() {}

    @Command(name = "get", description = "Print a block's name.")
    static final class Get extends AtBlock {
        @Override
        void run() throws AdminException {
            output.print(getHere("/api/block"), Block.class, Block::block);
        }
    }

    @Command(name = "set", description = "Change a block, and return once the change is on disk.")
    static final class Put extends AtBlock {
        @Parameters(index = "3", paramLabel = "NAME", description = "The new block, such as stone or air.")
        String name = "";

        @Override
        void run() throws AdminException {
            output.print(
                    post(world.path("/api/block"), new Block(face.given, x, y, z, name)),
                    answer ->
                            "Block " + x + "," + y + "," + z + FaceOption.suffix(face.given) + " is now " + name + ".");
        }
    }

    @Command(
            name = "fill",
            description = {
                "Fill the box between two corners, both included.",
                "All of it changes or none. It may hold " + BlockRoutes.MAX_FILL_BLOCKS + " blocks, in "
                        + BlockRoutes.MAX_FILL_CHUNKS + " chunks."
            })
    static final class Fill extends AtBlock {
        @Parameters(index = "3", paramLabel = "X2", description = "The opposite corner.")
        long x2;

        @Parameters(index = "4", paramLabel = "Y2")
        long y2;

        @Parameters(index = "5", paramLabel = "Z2")
        long z2;

        @Parameters(index = "6", paramLabel = "NAME", description = "The new block, such as stone or air.")
        String name = "";

        @Override
        void run() throws AdminException {
            output.print(
                    post(world.path("/api/fill"), new BlockRoutes.Fill(face.given, x, y, z, x2, y2, z2, name)),
                    BlockRoutes.Filled.class,
                    filled -> "Filled " + filled.blocks() + " blocks with " + name + ".");
        }
    }
}
