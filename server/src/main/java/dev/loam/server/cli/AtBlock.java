package dev.loam.server.cli;

import com.google.gson.JsonObject;
import dev.loam.protocol.admin.AdminException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command whose first arguments are a block's coordinates. */
abstract class AtBlock extends ApiCommand {
    @Parameters(index = "0", paramLabel = "X", description = "A block's coordinates. Y is up.")
    long x;

    @Parameters(index = "1", paramLabel = "Y")
    long y;

    @Parameters(index = "2", paramLabel = "Z")
    long z;

    @Mixin
    FaceOption face = new FaceOption();

    @Mixin
    WorldOption world = new WorldOption();

    JsonObject getHere(String route) throws AdminException {
        return get(world.path(route) + "&x=" + x + "&y=" + y + "&z=" + z + face.argument());
    }
}
