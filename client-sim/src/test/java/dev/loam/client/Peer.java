package dev.loam.client;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Frames;
import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.v1.Chunk;
import dev.loam.protocol.v1.ClientMessage;
import dev.loam.protocol.v1.Delta;
import dev.loam.protocol.v1.Limits;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.protocol.v1.ViewComplete;
import dev.loam.protocol.v1.ViewDistance;
import dev.loam.protocol.v1.Voxels;
import dev.loam.protocol.v1.Welcome;
import dev.loam.protocol.v1.WorldInfo;
import java.io.IOException;
import java.net.Socket;
import java.util.List;

/** The server's end of one real socket, worked by a test. */
public record Peer(Socket socket) implements AutoCloseable {
    public static ServerMessage.Builder message() {
        return ServerMessage.newBuilder();
    }

    public static ServerMessage.Builder welcome(int id, Position at, int radius) {
        return message()
                .setWelcome(Welcome.newBuilder()
                        .setProtocolVersion(Protocol.VERSION)
                        .setPlayerId(id)
                        .setPose(at.toWire())
                        .setViewDistance(
                                ViewDistance.newBuilder().setLoadRadius(radius).setUnloadRadius(radius + 1))
                        .setWorld(WorldInfo.newBuilder()
                                .addAllBlocks(List.of("air", "stone", "dirt"))
                                .setMinY(-32)
                                .setMaxY(95)
                                .setBorder(BlockPos.LIMIT))
                        .setLimits(Limits.newBuilder()
                                .setWalkSpeed(12)
                                .setFlySpeed(100)
                                .setReach(48)
                                .setChangesPerEdit(4096)
                                .setChangesPerSecond(1_000_000)
                                .setMessagesPerSecond(2000)
                                .setPlayerEnterDistance(120)
                                .setPlayerLeaveDistance(136)));
    }

    public static ServerMessage.Builder chunk(ChunkPos at, long revision, Voxels voxels) {
        return message()
                .setChunk(Chunk.newBuilder()
                        .setAt(at.toWire())
                        .setRevision(revision)
                        .setVoxels(voxels));
    }

    public static ServerMessage.Builder delta(ChunkPos at, long from, List<Integer> changes) {
        return message()
                .setDelta(Delta.newBuilder()
                        .setChunk(at.toWire())
                        .setFromRevision(from)
                        .addAllChanges(changes));
    }

    public static ServerMessage.Builder viewComplete(ChunkPos center, int radius) {
        return message()
                .setViewComplete(
                        ViewComplete.newBuilder().setCenter(center.toWire()).setLoadRadius(radius));
    }

    public void send(ServerMessage.Builder message) {
        send(Frames.of(message.build()));
    }

    public void send(byte[] bytes) {
        try {
            socket.getOutputStream().write(bytes);
        } catch (IOException e) {
            // The client has left, which the next read shows.
        }
    }

    /** Null once the client has left. */
    public ClientMessage receive() throws IOException {
        return ClientMessage.parseDelimitedFrom(socket.getInputStream());
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
