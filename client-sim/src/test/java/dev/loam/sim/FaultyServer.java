package dev.loam.sim;

import static dev.loam.client.Peer.message;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.loam.client.Peer;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Changes;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PlayerStates;
import dev.loam.protocol.Position;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.Json;
import dev.loam.protocol.admin.ServerInfo;
import dev.loam.protocol.v1.BlockChange;
import dev.loam.protocol.v1.ClientMessage;
import dev.loam.protocol.v1.Crowd;
import dev.loam.protocol.v1.Edit;
import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.PlayerEntered;
import dev.loam.protocol.v1.Pong;
import dev.loam.protocol.v1.Ring;
import dev.loam.protocol.v1.ServerMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The least server that satisfies the bots, with the faults that a real one must never have. It never unloads. */
final class FaultyServer implements AutoCloseable {
    enum Fault {
        NONE,
        HOLE,
        FAR_CHUNK,
        NO_VIEW,
        HORIZON_GAP,
        EARLY_TILE,
        EARLY_UNLOAD,
        DELTA_GAP,
        NO_DELTAS,
        LOSES_AN_EDIT,
        DIES_BEFORE_AN_EDIT,
        DIES_WITHIN_AN_EDIT,
        DIES_AFTER_AN_EDIT,
        REFUSES_AN_EDIT,
        APPLIES_A_REFUSED_EDIT,
        SKIPS_NEAREST,
        FEW_CROWD_MESSAGES,
        NO_CROWD,
        MISPLACES_PLAYERS,
        HIDES_LAST_MOVE
    }

    private static final int RADIUS = 2;
    private static final int FAULTY_EDIT = 3;

    private static final class Player {
        Peer peer;
        String name;
        int id;
        boolean hasHorizon;
        Position position;
        Position before;
        final Map<ChunkPos, Long> revisions = new HashMap<>();
        final Set<Integer> known = new HashSet<>();
    }

    volatile Fault fault = Fault.NONE;

    private final InetAddress loopback = InetAddress.getLoopbackAddress();
    private final ServerSocket game = new ServerSocket(0, 50, loopback);
    private final HttpServer ops = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
    private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
    private final Map<ChunkPos, char[]> chunks = new HashMap<>();
    private final List<Player> players = new ArrayList<>();
    private int lastId;
    private int ticks;

    FaultyServer(Path data) throws IOException {
        String host = loopback.getHostAddress();
        long pid = ProcessHandle.current().pid();
        var info = new ServerInfo(
                pid, host, game.getLocalPort(), 0, false, host, ops.getAddress().getPort(), false, null);
        info.write(data);
        Files.writeString(data.resolve(AdminClient.TOKEN_FILE), "admin");
        ops.createContext("/api/server", call -> answer(call, info));
        ops.createContext("/api/tokens", call -> {
            String body = new String(call.getRequestBody().readAllBytes(), UTF_8);
            answer(
                    call,
                    new Target.Tokens(Json.read(body, Target.TokenRequest.class).names()));
        });
        ops.start();
        new Thread(this::accept).start();
        var unused = ticker.scheduleAtFixedRate(this::tick, 0, 50, TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() throws IOException {
        game.close();
        ops.stop(0);
        ticker.shutdownNow();
    }

    private static void answer(HttpExchange call, Object body) throws IOException {
        try (call) {
            call.sendResponseHeaders(200, 0);
            call.getResponseBody().write(Json.write(body).getBytes(UTF_8));
        }
    }

    private void accept() {
        try {
            while (true) {
                Player player = new Player();
                player.peer = new Peer(game.accept());
                player.peer.socket().setTcpNoDelay(true);
                new Thread(() -> serve(player)).start();
            }
        } catch (IOException e) {
            // Closed.
        }
    }

    private void serve(Player player) {
        try (Peer peer = player.peer) {
            for (ClientMessage next = peer.receive(); next != null; next = peer.receive()) {
                handle(player, next);
            }
        } catch (IOException e) {
            // The bot has left.
        }
        synchronized (this) {
            players.remove(player);
        }
    }

    private synchronized void handle(Player player, ClientMessage next) throws IOException {
        switch (next.getKindCase()) {
            case LOGIN -> {
                Position start = Position.from(next.getLogin().getStart());
                player.name = next.getLogin().getToken();
                player.id = ++lastId;
                player.hasHorizon = next.getLogin().getHorizon() > 0;
                ServerMessage.Builder welcome = Peer.welcome(player.id, start, RADIUS);
                if (player.hasHorizon) {
                    welcome.getWelcomeBuilder()
                            .getViewDistanceBuilder()
                            .addRings(Ring.newBuilder().setLoadRadius(RADIUS).setUnloadRadius(RADIUS + 1));
                }
                player.peer.send(welcome);
                players.add(player);
                move(player, start);
            }
            case MOVE -> move(player, Position.from(next.getMove().getPose()));
            case TELEPORT -> move(player, Position.from(next.getTeleport().getPose()));
            case EDIT -> edit(player, next.getEdit());
            case PING ->
                player.peer.send(
                        message().setPong(Pong.newBuilder().setId(next.getPing().getId())));
            default -> {}
        }
    }

    private void move(Player player, Position to) {
        ChunkPos center = to.block().chunk();
        boolean crossed = player.position == null
                || !center.equals(player.position.block().chunk());
        player.before = player.position == null ? to : player.position;
        player.position = to;
        if (!crossed || fault == Fault.NO_VIEW) {
            return;
        }
        for (int i = 0; i < 125; i++) {
            ChunkPos at = center.plus(i % 5 - RADIUS, i / 5 % 5 - RADIUS, i / 25 - RADIUS);
            boolean wanted = at.distanceSquared(center) <= RADIUS * RADIUS && at.y() >= -1 && at.y() <= 2;
            boolean hole = fault == Fault.HOLE && at.equals(center.plus(RADIUS, 0, 0));
            if (wanted && !hole && player.revisions.putIfAbsent(at, 0L) == null) {
                char[] voxels = chunks.get(at);
                player.peer.send(Peer.chunk(at, 0, voxels == null ? VoxelCodec.uniform(0) : VoxelCodec.encode(voxels)));
            }
        }
        if (fault == Fault.FAR_CHUNK) {
            player.peer.send(Peer.chunk(center.plus(RADIUS + 2, 0, 0), 0, VoxelCodec.uniform(0)));
        }
        if (fault == Fault.EARLY_TILE) {
            player.peer.send(Peer.chunk(center.atLevel(1), 0, VoxelCodec.uniform(0)));
        }
        player.peer.send(Peer.viewComplete(center, RADIUS));
        if (player.hasHorizon) {
            sendHorizon(player.peer, center);
        }
    }

    private void sendHorizon(Peer peer, ChunkPos center) {
        ChunkPos middle = center.atLevel(1);
        for (int i = 0; i < 125; i++) {
            ChunkPos at = middle.plus(i % 5 - RADIUS, i / 5 % 5 - RADIUS, i / 25 - RADIUS);
            boolean wanted = at.distanceSquared(middle) <= RADIUS * RADIUS && at.y() >= -1 && at.y() <= 1;
            if (wanted && !(fault == Fault.HORIZON_GAP && at.equals(middle.plus(RADIUS, 0, 0)))) {
                if (fault == Fault.EARLY_UNLOAD && at.equals(middle)) {
                    peer.send(message().setUnload(center.page().chunkSet(1L << center.slot())));
                }
                peer.send(Peer.chunk(at, 0, VoxelCodec.uniform(0)));
            }
        }
        peer.send(message().setHorizonComplete(Peer.viewComplete(center, RADIUS).getViewComplete()));
    }

    private void edit(Player player, Edit edit) throws IOException {
        Fault now = edit.getId() == FAULTY_EDIT ? fault : Fault.NONE;
        boolean refused = now == Fault.REFUSES_AN_EDIT || now == Fault.APPLIES_A_REFUSED_EDIT;
        int kept = switch (now) {
            case LOSES_AN_EDIT, DIES_BEFORE_AN_EDIT, REFUSES_AN_EDIT -> 0;
            case DIES_WITHIN_AN_EDIT -> edit.getChangesCount() - 1;
            default -> edit.getChangesCount();
        };
        for (BlockChange change : edit.getChangesList()) {
            BlockPos at = BlockPos.from(change.getAt());
            int packed = Changes.pack(at.voxelIndex(), change.getBlock());
            if (kept-- > 0) {
                Changes.apply(packed, chunks.computeIfAbsent(at.chunk(), unused -> new char[ChunkPos.VOLUME]));
            }
            if (!refused && fault != Fault.NO_DELTAS) {
                long from = player.revisions.merge(at.chunk(), now == Fault.DELTA_GAP ? 2L : 1L, Long::sum) - 1;
                player.peer.send(Peer.delta(at.chunk(), from, List.of(packed)));
            }
        }
        if (now.name().startsWith("DIES")) {
            throw new IOException("dead");
        }
        var status = refused ? EditResult.Status.STORAGE_UNAVAILABLE : EditResult.Status.COMMITTED;
        player.peer.send(message()
                .setEditResult(EditResult.newBuilder().setId(edit.getId()).setStatus(status)));
    }

    private synchronized void tick() {
        ticks++;
        if (fault == Fault.NO_CROWD || (fault == Fault.FEW_CROWD_MESSAGES && ticks % 3 != 0)) {
            return;
        }
        for (Player receiver : players) {
            Crowd.Builder crowd =
                    Crowd.newBuilder().setAnchor(receiver.position.block().toWire());
            ByteBuffer states =
                    ByteBuffer.allocate(players.size() * PlayerStates.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            for (Player other : players) {
                boolean skipped = fault == Fault.SKIPS_NEAREST && (ticks + other.id) % 9 != 0;
                if (other == receiver || skipped || other.position.distanceTo(receiver.position) > 120) {
                    continue;
                }
                if (receiver.known.add(other.id)) {
                    crowd.addEntered(PlayerEntered.newBuilder().setId(other.id).setName(other.name));
                }
                Position shown = fault == Fault.HIDES_LAST_MOVE ? other.before : other.position;
                shown = shown.plus(fault == Fault.MISPLACES_PLAYERS ? 0.1 : 0, 0, 0);
                states.putLong(PlayerStates.head(other.id, shown)).putLong(PlayerStates.place(shown));
            }
            receiver.peer.send(message().setCrowd(crowd.setStates(ByteString.copyFrom(states.flip()))));
        }
    }
}
