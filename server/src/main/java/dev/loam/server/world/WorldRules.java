package dev.loam.server.world;

import static dev.loam.protocol.v1.EditResult.Status.NOT_IN_VIEW;
import static dev.loam.protocol.v1.EditResult.Status.NOT_PERMITTED;
import static dev.loam.protocol.v1.EditResult.Status.OUTSIDE_WORLD;
import static dev.loam.protocol.v1.EditResult.Status.OUT_OF_REACH;
import static dev.loam.protocol.v1.EditResult.Status.RATE_LIMITED;
import static dev.loam.protocol.v1.EditResult.Status.UNKNOWN_BLOCK;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Changes;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.Limits;
import dev.loam.protocol.v1.WorldInfo;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.storage.format.StoredWorld;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the server, as the authority, lets players do. A check answers null for yes, and otherwise why not. */
final class WorldRules {
    /** How far above and below the chunks a player may go. */
    private static final int HEADROOM_BLOCKS = 4096;

    /** Clocks and rounding differ a little, and a player at exactly the limit is honest. */
    private static final double SPEED_TOLERANCE = 1.05;

    private final WorldContext context;
    private final StoredWorld world;
    private final Bounds bounds;
    private final BlockPos spawn;
    private final WorldInfo info;

    WorldRules(WorldContext context, StoredWorld world, BlockPos generatorSpawn) {
        this.context = context;
        this.world = world;
        info = Ground.describe(world, generatorSpawn, context.config());
        bounds = Bounds.of(info);
        spawn = BlockPos.from(info.getSpawn());
    }

    Geometry geometry() {
        return bounds.geometry();
    }

    Bounds bounds() {
        return bounds;
    }

    BlockPos spawn() {
        return spawn;
    }

    WorldInfo info() {
        return info;
    }

    Limits limits() {
        return Limits.newBuilder()
                .setWalkSpeed((float) rules().walkSpeed())
                .setFlySpeed((float) rules().flySpeed())
                .setReach(rules().reach())
                .setChangesPerEdit(Protocol.MAX_CHANGES_PER_EDIT)
                .setChangesPerSecond(rules().changesPerSecond())
                .setMessagesPerSecond(context.surroundings().messagesPerSecond())
                .setPlayerEnterDistance(context.config().visibility().enterDistance())
                .setPlayerLeaveDistance(context.config().visibility().leaveDistance())
                .setEntityEnterDistance(context.config().entities().visibility().enterDistance())
                .setEntityLeaveDistance(context.config().entities().visibility().leaveDistance())
                .build();
    }

    boolean hasBlock(BlockPos at) {
        return isWithin(at, 0);
    }

    boolean canStandAt(Position position) {
        return isWithin(position.block(), HEADROOM_BLOCKS);
    }

    @Nullable
    String checkMove(Player player, Position to) {
        if (!canStandAt(to)) {
            return "that is outside the world";
        }
        Position from = geometry().unfold(player.position, to.block());
        double dx = to.xFrom(from);
        double dy = to.yFrom(from);
        double dz = to.zFrom(from);
        double costNanos = Allowance.costNanos(Math.sqrt(dx * dx + dy * dy + dz * dz), rules().flySpeed());
        if (!player.may(Scope.FLY)) {
            double climb = Math.max(0, dy);
            double walked = Math.sqrt(dx * dx + climb * climb + dz * dz);
            costNanos = Math.max(
                    Allowance.costNanos(walked, rules().walkSpeed()), Allowance.costNanos(-dy, rules().flySpeed()));
        }
        return player.allowances.travel().spend(costNanos / SPEED_TOLERANCE, context.nowNanos())
                ? null
                : "that is too fast";
    }

    @Nullable
    String checkTeleport(Player player, Position to) {
        if (!player.may(Scope.TELEPORT)) {
            return "the token lacks the teleport scope";
        }
        return canStandAt(to) ? null : "that is outside the world";
    }

    /** What holds for anybody's edit, an operator's too. */
    @Nullable
    EditOutcome checkEdit(BlockEdit edit) {
        if (edit.highestBlock() >= world.getBlocksCount()) {
            return new EditOutcome(UNKNOWN_BLOCK, "no block has the id " + edit.highestBlock());
        }
        BlockPos outside = firstThatFails(edit, this::hasBlock);
        return outside == null ? null : new EditOutcome(OUTSIDE_WORLD, outside + " is outside the world");
    }

    @Nullable
    EditOutcome checkEdit(Player player, BlockEdit edit) {
        if (!player.may(Scope.EDIT)) {
            return new EditOutcome(NOT_PERMITTED, "the token lacks the edit scope");
        }
        EditOutcome refusal = checkEdit(edit);
        if (refusal != null) {
            return refusal;
        }
        long reach = rules().reach();
        BlockPos far =
                firstThatFails(edit, at -> geometry().distanceSquared(at, player.position.block()) <= reach * reach);
        if (far != null) {
            return new EditOutcome(OUT_OF_REACH, far + " is more than " + reach + " blocks away");
        }
        for (BlockEdit.Part part : edit.parts()) {
            if (!player.holds(part.chunk())) {
                return new EditOutcome(NOT_IN_VIEW, part.chunk() + " is not in the player's view");
            }
        }
        int perSecond = rules().changesPerSecond();
        if (!player.allowances.changes().spend(Allowance.costNanos(edit.size(), perSecond), context.nowNanos())) {
            return new EditOutcome(RATE_LIMITED, "more than " + perSecond + " changes a second");
        }
        return null;
    }

    private static @Nullable BlockPos firstThatFails(BlockEdit edit, Predicate<BlockPos> test) {
        for (BlockEdit.Part part : edit.parts()) {
            for (int i = 0; i < part.changes().size(); i++) {
                BlockPos at =
                        part.chunk().block(Changes.voxelIndex(part.changes().getInt(i)));
                if (!test.test(at)) {
                    return at;
                }
            }
        }
        return null;
    }

    private boolean isWithin(BlockPos at, int headroom) {
        return bounds.contains(at) && at.y() >= world.getMinY() - headroom && at.y() <= world.getMaxY() + headroom;
    }

    private WorldConfig.Rules rules() {
        return context.config().rules();
    }
}
