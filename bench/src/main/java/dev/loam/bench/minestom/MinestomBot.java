package dev.loam.bench.minestom;

import dev.loam.bench.rig.Bot;
import dev.loam.bench.rig.Receipts;
import dev.loam.bench.rig.Section;
import dev.loam.protocol.Position;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import net.minestom.server.network.packet.client.common.ClientKeepAlivePacket;
import net.minestom.server.network.packet.client.play.ClientChunkBatchReceivedPacket;
import net.minestom.server.network.packet.client.play.ClientPlayerPositionAndRotationPacket;
import net.minestom.server.network.packet.client.play.ClientTeleportConfirmPacket;
import net.minestom.server.network.packet.server.common.KeepAlivePacket;
import net.minestom.server.network.packet.server.play.ChunkBatchFinishedPacket;
import net.minestom.server.network.packet.server.play.DestroyEntitiesPacket;
import net.minestom.server.network.packet.server.play.PlayerPositionAndLookPacket;
import net.minestom.server.network.packet.server.play.SpawnEntityPacket;
import net.minestom.server.network.packet.server.play.UnloadChunkPacket;

/** As little of a Minecraft client as will play on Minestom. Owned by its event loop. */
final class MinestomBot extends Connection implements Bot {
    /** More than a whole view, so that Minestom's pacing holds nothing back. */
    static final int COLUMNS_PER_TICK = 4096;

    private static final int JOIN_TELEPORTS = 2;

    private static final int UNLOAD = Packets.serverPlayId(UnloadChunkPacket.class);
    private static final int BATCH_END = Packets.serverPlayId(ChunkBatchFinishedPacket.class);
    private static final int KEEP_ALIVE = Packets.serverPlayId(KeepAlivePacket.class);
    private static final int TELEPORT = Packets.serverPlayId(PlayerPositionAndLookPacket.class);
    private static final int ENTERED = Packets.serverPlayId(SpawnEntityPacket.class);
    private static final int LEFT = Packets.serverPlayId(DestroyEntitiesPacket.class);
    private static final int MOVE = Packets.clientPlayId(ClientPlayerPositionAndRotationPacket.class);

    private final CompletableFuture<Long> wholeView = new CompletableFuture<>();
    private final LongSet held = new LongOpenHashSet();
    private final int number;
    private final Receipts receipts;
    private Position position;
    private int teleports;

    MinestomBot(int number, Position start, int viewBlocks, Receipts receipts) {
        super("bot" + number, x(start) + "," + y(start) + "," + z(start), viewBlocks / Section.SIZE);
        this.number = number;
        this.position = start;
        this.receipts = receipts;
    }

    @Override
    public CompletableFuture<Long> wholeView() {
        return wholeView;
    }

    @Override
    public void move(Position to) {
        position = to;
        frame(out -> out.writeByte(MOVE)
                .writeDouble(x(to))
                .writeDouble(y(to))
                .writeDouble(z(to))
                .writeFloat((float) Math.toDegrees(to.yaw()))
                .writeFloat((float) Math.toDegrees(to.pitch()))
                .writeBoolean(true));
    }

    @Override
    public double missingShare() {
        return missingShare(viewColumns / 2, true);
    }

    @Override
    void onMoves(int count) {
        if (count > 0 && Receipts.isWatcher(number)) {
            receipts.playersMoved(count);
        }
    }

    @Override
    void onFailure(Throwable cause) {
        receipts.fail(cause.toString());
        wholeView.completeExceptionally(cause);
    }

    @Override
    void onPacket(int id, ByteBuffer packet) {
        if (id == UNLOAD) {
            int z = packet.getInt();
            held.remove(Column.key(packet.getInt(), z));
        } else if (id == BATCH_END) {
            send(new ClientChunkBatchReceivedPacket(COLUMNS_PER_TICK));
        } else if (id == KEEP_ALIVE) {
            send(new ClientKeepAlivePacket(packet.getLong()));
        } else if (id == TELEPORT) {
            send(new ClientTeleportConfirmPacket(Packets.varint(packet)));
            if (++teleports > JOIN_TELEPORTS) {
                receipts.corrected();
            }
        } else if ((id == ENTERED || id == LEFT) && Receipts.isWatcher(number)) {
            receipts.playersEntered(id == ENTERED ? 1 : -Packets.varint(packet));
        }
    }

    @Override
    void onColumn(Column column) {
        receipts.add(column);
        held.add(column.place().longValue());
        int side = 2 * viewColumns + 1;
        if (!wholeView.isDone() && held.size() >= side * side && missingShare(viewColumns, false) == 0) {
            wholeView.complete(System.nanoTime());
        }
    }

    private double missingShare(int radius, boolean round) {
        int wanted = 0;
        int missing = 0;
        long x = Math.floorDiv(position.block().x(), Section.SIZE);
        long z = Math.floorDiv(position.block().z(), Section.SIZE);
        for (int dx = -radius; dx <= radius; dx++) {
            for (int dz = -radius; dz <= radius; dz++) {
                if (!round || dx * dx + dz * dz <= radius * radius) {
                    wanted++;
                    missing += held.contains(Column.key(x + dx, z + dz)) ? 0 : 1;
                }
            }
        }
        return (double) missing / wanted;
    }

    private static double x(Position position) {
        return position.block().x() + (double) position.fractionX();
    }

    private static double y(Position position) {
        return position.block().y() + (double) position.fractionY();
    }

    private static double z(Position position) {
        return position.block().z() + (double) position.fractionZ();
    }
}
