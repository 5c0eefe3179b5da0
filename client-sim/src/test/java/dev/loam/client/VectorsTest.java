package dev.loam.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.protobuf.ByteString;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ContentHash;
import dev.loam.protocol.Planet;
import dev.loam.protocol.Position;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.Voxels;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** The test vectors that docs/protocol.md offers to the authors of clients. The browser client has the same test. */
class VectorsTest {
    @Test
    void goodVoxelsDecodeAndBadOnesAreRefused() throws Exception {
        JsonObject vectors = read("voxels.json");
        for (JsonObject good : list(vectors, "good")) {
            Voxels voxels = voxels(good);
            assertThat(sha256(VoxelCodec.decode(voxels)))
                    .isEqualTo(good.get("voxels_sha256").getAsString());
            assertThat(ContentHash.of(voxels.getEncoded()).toByteArray()).isEqualTo(bytes(good, "cache_hash"));
        }
        for (JsonObject bad : list(vectors, "bad")) {
            assertThatThrownBy(() -> VoxelCodec.decode(voxels(bad)), "%s", bad).isInstanceOf(ProtocolException.class);
        }
    }

    @Test
    void theSessionGetsItsAnswersAndLeavesItsWorld() throws Exception {
        JsonObject vectors = read("session.json");
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            listener.setSoTimeout(30_000);
            var connecting = WorldClient.to("127.0.0.1", listener.getLocalPort())
                    .token("abc")
                    .connect();
            try (Peer server = new Peer(listener.accept())) {
                server.socket().setSoTimeout(30_000);
                List<JsonObject> answers = list(vectors, "client");
                expect(server, answers.get(0));
                list(vectors, "server").forEach(message -> server.send(bytes(message, "bytes")));
                for (JsonObject answer : answers.subList(1, answers.size())) {
                    expect(server, answer);
                }
                try (WorldClient client = connecting.get(30, TimeUnit.SECONDS)) {
                    assertThat(chunksOf(client.world())).containsExactlyInAnyOrderElementsOf(list(vectors, "chunks"));
                    assertThat(othersOf(client)).containsExactlyInAnyOrderElementsOf(list(vectors, "others"));
                }
            }
        }
    }

    @Test
    void blocksBeyondAnEdgeHaveTheirTrueAddresses() throws Exception {
        JsonObject vectors = read("planet.json");
        Planet planet = Planet.ofRadius(vectors.get("radius").getAsLong());
        for (JsonObject vector : list(vectors, "blocks")) {
            BlockPos from = block(vector.getAsJsonArray("from"));
            assertThat(planet.wrap(from)).isEqualTo(block(vector.getAsJsonArray("to")));
            assertThat(planet.homeward(from).turns())
                    .isEqualTo(vector.get("quarter_turns").getAsInt());
        }
    }

    private static void expect(Peer server, JsonObject message) throws IOException {
        byte[] expected = bytes(message, "bytes");
        assertThat(server.socket().getInputStream().readNBytes(expected.length)).isEqualTo(expected);
    }

    private static List<JsonObject> chunksOf(LocalWorld world) throws Exception {
        List<JsonObject> chunks = new ArrayList<>();
        for (ChunkPos at : world.heldChunks()) {
            JsonObject chunk = place(at.x(), at.y(), at.z());
            chunk.addProperty("revision", "" + world.revision(at).orElseThrow());
            chunk.addProperty("voxels_sha256", sha256(world.voxels(at).orElseThrow()));
            chunks.add(chunk);
        }
        return chunks;
    }

    private static List<JsonObject> othersOf(WorldClient client) {
        List<JsonObject> others = new ArrayList<>();
        client.players().values().forEach(player -> others.add(other(player.name(), 0, player.position())));
        client.entities().forEach(entity -> others.add(other(entity.kind(), entity.id(), entity.position())));
        return others;
    }

    private static JsonObject other(String name, long entity, Position at) {
        JsonObject other = place(at.block().x(), at.block().y(), at.block().z());
        other.addProperty("name", name);
        other.addProperty("entity", "" + entity);
        other.add(
                "in_1024ths",
                new Gson().toJsonTree(List.of(at.fractionX() * 1024, at.fractionY() * 1024, at.fractionZ() * 1024)));
        other.addProperty("yaw_degrees", Math.round(Math.toDegrees(at.yaw())));
        other.addProperty("pitch_degrees", Math.round(Math.toDegrees(at.pitch())));
        return other;
    }

    private static JsonObject place(long x, long y, long z) {
        JsonObject place = new JsonObject();
        place.addProperty("x", "" + x);
        place.addProperty("y", "" + y);
        place.addProperty("z", "" + z);
        return place;
    }

    private static BlockPos block(JsonArray at) {
        return new BlockPos(
                at.get(0).getAsInt(), at.get(1).getAsLong(), 0, at.get(2).getAsLong());
    }

    private static Voxels voxels(JsonObject vector) {
        return Voxels.newBuilder()
                .setEncoded(ByteString.copyFrom(bytes(vector, "encoded")))
                .build();
    }

    private static String sha256(char[] voxels) throws Exception {
        ByteBuffer bytes = ByteBuffer.allocate(2 * voxels.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asCharBuffer().put(voxels);
        return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes.array()));
    }

    private static byte[] bytes(JsonObject vector, String key) {
        return HexFormat.of().parseHex(vector.get(key).getAsString());
    }

    private static List<JsonObject> list(JsonObject vectors, String key) {
        List<JsonObject> list = vectors.getAsJsonArray(key).asList().stream()
                .map(JsonElement::getAsJsonObject)
                .toList();
        assertThat(list).isNotEmpty();
        return list;
    }

    private static JsonObject read(String name) throws IOException {
        return JsonParser.parseString(Files.readString(Path.of("../protocol/vectors", name)))
                .getAsJsonObject();
    }
}
