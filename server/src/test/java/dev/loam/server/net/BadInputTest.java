package dev.loam.server.net;

import static dev.loam.protocol.v1.Disconnect.Reason.PROTOCOL_ERROR;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.v1.Address;
import dev.loam.protocol.v1.BlockChange;
import dev.loam.protocol.v1.ClientMessage;
import dev.loam.protocol.v1.Edit;
import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.Pose;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.protocol.v1.Teleport;
import dev.loam.server.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each bad input costs its own connection and one line of the log, and a bystander plays on. */
class BadInputTest {
    private static final Pose.Builder NAN = Pose.newBuilder().setFractionX(Float.NaN);
    private static final BlockPos NEAR = new BlockPos(2, 2, 2);

    private static Scene scene;

    @BeforeAll
    static void start(@TempDir Path data) throws Exception {
        scene = new Scene(data);
    }

    @AfterAll
    static void stop() throws IOException {
        scene.close();
    }

    static Stream<Arguments> beforeLogin() {
        byte[] login = Wire.login(scene.loginOf("eager"));
        return Stream.of(
                argumentSet("a length of 4 KB and one byte", hex("8120"), "limit of 4096"),
                argumentSet("a length of 2 GB", hex("ffffffff07"), "limit of 4096"),
                argumentSet("a length that never ends", hex("8080808080808080"), "limit of 4096"),
                argumentSet("HTTP", "GET / HTTP/1.1\r\n".repeat(9).getBytes(US_ASCII), "not valid protobuf"),
                argumentSet("an empty message", hex("00"), "Login"),
                argumentSet("a move", Wire.move(Pose.newBuilder()), "Login"),
                argumentSet("an edit", Wire.edit(NEAR, 1, 1), "Login"),
                argumentSet("two logins", Wire.concat(login, login), "Login"),
                argumentSet("a ping on the login's heels", Wire.concat(login, Wire.ping()), "Login"),
                argumentSet("a start at NaN", Wire.login(scene.loginOf("lost").setStart(NAN)), "fractions"));
    }

    static Stream<Arguments> afterLogin() {
        Address far = Address.newBuilder().setX(Long.MIN_VALUE).build();
        Edit.Builder farEdit =
                Edit.newBuilder().addChanges(BlockChange.newBuilder().setAt(far));
        Teleport.Builder jump = Teleport.newBuilder().setPose(NAN);
        Address.Builder face = Address.newBuilder().setFace(-1);
        return Stream.of(
                argumentSet("a length of 256 KB and one byte", hex("818010"), "limit of 262144"),
                argumentSet("a field of 2 GB in a short message", hex("062affffffff07"), "not valid protobuf"),
                argumentSet("groups 10,000 deep", hex("904e" + "7b".repeat(10_000)), "not valid protobuf"),
                argumentSet("an unknown kind", hex("027a00"), "no kind"),
                argumentSet("a move to NaN", Wire.move(NAN), "fractions"),
                argumentSet("a thousand of those", Wire.repeat(Wire.move(NAN), 1000), "fractions"),
                argumentSet(
                        "a jump to NaN", Wire.frame(ClientMessage.newBuilder().setTeleport(jump)), "fractions"),
                argumentSet("an infinite yaw", Wire.move(Pose.newBuilder().setYaw(1 / 0f)), "finite"),
                argumentSet("a move past the edge", Wire.move(Pose.newBuilder().setBlock(far)), "2^60"),
                argumentSet(
                        "an edit past the edge",
                        Wire.frame(ClientMessage.newBuilder().setEdit(farEdit)),
                        "2^60"),
                argumentSet("a seventh face", Wire.move(Pose.newBuilder().setBlock(face)), "face"),
                argumentSet("a second login", Wire.login(scene.loginOf("twin")), "second Login"),
                argumentSet("credit for no mark", Wire.credit(7), "no Mark"));
    }

    @ParameterizedTest
    @MethodSource("beforeLogin")
    void aStrangerIsDroppedFor(byte[] input, String detail) throws IOException {
        Wire stranger = scene.stranger();
        stranger.send(input);
        scene.assertDropped(stranger, PROTOCOL_ERROR, detail);
    }

    @ParameterizedTest
    @MethodSource("afterLogin")
    void aPlayerIsDroppedFor(byte[] input, String detail) throws IOException {
        Wire player = scene.player("mal");
        player.send(input);
        assertThat(scene.assertDropped(player, PROTOCOL_ERROR, detail)).contains("mal at ");
        Scene.until(() -> scene.server.status().players() == 1 && scene.gauge("loam.connections") == 1);
    }

    @Test
    void anEditOfABadSizeOrBlockIsRefusedAndThePlayerStays() throws IOException {
        try (Wire player = scene.player("clumsy")) {
            assertThat(answer(player, Wire.edit(NEAR, 1, 0))).isEqualTo(EditResult.Status.BAD_SIZE);
            assertThat(answer(player, Wire.edit(NEAR, 1, Protocol.MAX_CHANGES_PER_EDIT + 1)))
                    .isEqualTo(EditResult.Status.BAD_SIZE);
            assertThat(answer(player, Wire.edit(NEAR, 65_536 + 1, 1))).isEqualTo(EditResult.Status.UNKNOWN_BLOCK);
            assertThat(answer(player, Wire.edit(NEAR, 1, Protocol.MAX_CHANGES_PER_EDIT)))
                    .isEqualTo(EditResult.Status.COMMITTED);
        }
        assertThat(scene.log.take()).isEmpty();
    }

    @Test
    void aLoginThatComesAByteAtATimeIsWelcomed() throws IOException {
        try (Wire player = scene.stranger()) {
            for (byte next : Wire.login(scene.loginOf("slow"))) {
                player.send(new byte[] {next});
            }
            assertThat(player.until(ServerMessage::hasWelcome).getWelcome().getPlayerName())
                    .isEqualTo("slow");
        }
    }

    private static EditResult.Status answer(Wire player, byte[] edit) throws IOException {
        player.send(edit);
        return player.until(ServerMessage::hasEditResult).getEditResult().getStatus();
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }
}
