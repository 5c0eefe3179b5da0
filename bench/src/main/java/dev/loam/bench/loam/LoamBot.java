package dev.loam.bench.loam;

import dev.loam.bench.rig.Bot;
import dev.loam.bench.rig.Piece;
import dev.loam.bench.rig.Receipts;
import dev.loam.bench.rig.Section;
import dev.loam.client.ClientListener;
import dev.loam.client.ClientOptions;
import dev.loam.client.Disconnection;
import dev.loam.client.OtherPlayer;
import dev.loam.client.WorldClient;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.Position;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.protocol.v1.Voxels;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The client library as a bot. Its events come on the bots' event loop. */
final class LoamBot implements Bot {
    private record Chunk(ChunkPos place, Voxels voxels) implements Piece {
        @Override
        public boolean isNonUniformChunk() {
            return voxels.hasEncoded();
        }

        @Override
        public List<Section> sections() {
            return Section.of(place, VoxelCodec.decode(voxels));
        }
    }

    private final CompletableFuture<WorldClient> client;
    private final CompletableFuture<Long> wholeView;
    private final int nearChunks;
    private volatile boolean leaving;

    LoamBot(ClientOptions options, Position start, int viewBlocks, Receipts receipts) {
        nearChunks = ChunkPos.chunksSpanning(viewBlocks / 2);
        client = options.listener(new Events(receipts)).connect();
        wholeView = client.thenCompose(player -> player.wholeView().thenApply(_ -> {
            long nanos = System.nanoTime();
            if (!player.position().block().equals(start.block())
                    || player.viewDistance().getLoadRadius() != ChunkPos.chunksSpanning(viewBlocks)) {
                receipts.fail("Loam gave it another start or a shorter view than it asked for");
            }
            return nanos;
        }));
    }

    @Override
    public CompletableFuture<Long> wholeView() {
        return wholeView;
    }

    @Override
    public void move(Position to) {
        client.join().move(to);
    }

    @Override
    public double missingShare() {
        ChunkPos center = client.join().position().block().chunk();
        int missing = client.join().world().missing(center, nearChunks);
        // A sphere far from anything that is held has all of its chunks missing.
        return missing == 0
                ? 0
                : (double) missing / client.join().world().missing(center.plus(1L << 40, 0, 0), nearChunks);
    }

    @Override
    public long bytesReceived() {
        return client.join().bytesReceived();
    }

    @Override
    public void leave() {
        leaving = true;
        var _ = client.thenAccept(WorldClient::close);
    }

    private final class Events implements ClientListener {
        private final Receipts receipts;

        Events(Receipts receipts) {
            this.receipts = receipts;
        }

        @Override
        public void onMessage(ServerMessage message) {
            if (message.hasChunk()) {
                receipts.add(new Chunk(
                        ChunkPos.from(message.getChunk().getAt()),
                        message.getChunk().getVoxels()));
            }
        }

        @Override
        public void onUniformChunks(PagePos page, long slots, int block) {
            Voxels voxels = VoxelCodec.uniform(block);
            for (long rest = slots; rest != 0; rest &= rest - 1) {
                receipts.add(new Chunk(page.chunk(Long.numberOfTrailingZeros(rest)), voxels));
            }
        }

        @Override
        public void onUnavailable(PagePos page, long slots) {
            receipts.fail("Loam reported damaged chunks");
        }

        @Override
        public void onCorrection(Position position, String detail) {
            receipts.corrected();
        }

        @Override
        public void onPlayerEntered(OtherPlayer player) {
            receipts.playersEntered(1);
        }

        @Override
        public void onPlayerLeft(OtherPlayer player) {
            receipts.playersEntered(-1);
        }

        @Override
        public void onPlayerMoved(OtherPlayer player) {
            receipts.playersMoved(1);
        }

        @Override
        public void onDisconnect(Disconnection why) {
            if (!leaving) {
                receipts.fail(why.toString());
            }
        }
    }
}
