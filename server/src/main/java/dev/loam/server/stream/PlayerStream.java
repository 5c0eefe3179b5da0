package dev.loam.server.stream;

import dev.loam.protocol.Frames;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.Fetch;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.world.Arrival;
import dev.loam.server.world.Audience;
import dev.loam.server.world.Client;
import dev.loam.server.world.Destination;
import dev.loam.server.world.Holding;
import dev.loam.server.world.Neighbourhood;
import dev.loam.server.world.Page;
import dev.loam.server.world.SharedFrame;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** All that goes to one client. Calls only queue; the loop's next {@link StreamLoop#settle} pumps and flushes. */
public final class PlayerStream implements Client {
    private final StreamLoop loop;
    private final Link link;
    private final Pacer pacer;
    private final CrowdStream.Scratch scratch;
    private final DataStream data;
    private @Nullable Offers offers;
    private TerrainStream terrain;
    private CrowdStream crowd;
    private BiConsumer<Destination, Arrival> onSentAway = (destination, arrival) -> {};
    private volatile int horizon;
    private int visit;
    private int welcomedVisit = -1;
    private boolean unsettled;
    private boolean pumpDue;
    private boolean closed;

    PlayerStream(StreamLoop loop, Link link, CrowdStream.Scratch scratch) {
        this.loop = loop;
        this.link = link;
        pacer = new Pacer(link, loop);
        this.scratch = scratch;
        data = new DataStream(pacer);
        terrain = new TerrainStream(this, pacer, loop, offers);
        crowd = new CrowdStream(pacer, scratch);
    }

    /** The client keeps chunks, so it is to be offered their hashes. To be called before it enters a world. */
    public void offerHashes() {
        offers = new Offers(pacer);
        terrain = new TerrainStream(this, pacer, loop, offers);
    }

    /** It holds in every world, from when the player next enters one or asks for a view distance. */
    public void setHorizon(int blocks) {
        horizon = blocks;
    }

    @Override
    public int horizon() {
        return horizon;
    }

    @Override
    public Audience audience() {
        return loop;
    }

    @Override
    public void send(ServerMessage message) {
        if (!touch()) {
            return;
        }
        if (message.hasWelcome()) {
            welcomedVisit = visit;
            pacer.countFor(message.getWelcome().getWorld().getName());
            pacer.send(ServerMessage.newBuilder()
                    .setWelcome(message.getWelcome().toBuilder().setVisit(visit)));
            // With nothing queued before it, this mark measures the link's bare round trip.
            pacer.askForCredit();
        } else {
            pacer.send(Frames.of(message));
        }
    }

    @Override
    public void share(List<SharedFrame> frames) {
        if (touch()) {
            data.share(frames);
        }
    }

    @Override
    public void viewMoved(Holding near, List<Holding> rings) {
        if (touch()) {
            terrain.follow(near, rings);
        }
    }

    @Override
    public void crowdMoved(Neighbourhood neighbourhood, int self) {
        if (unsettle()) {
            crowd.update(neighbourhood, self);
            loop.settleIfMany();
        }
    }

    @Override
    public void disconnect(Disconnect.Reason reason, String detail) {
        link.disconnect(reason, detail);
    }

    /** The client drops its chunks and players at the next Welcome, so nothing is unloaded. */
    @Override
    public void sentAway(Destination destination, Arrival arrival) {
        if (!closed) {
            terrain.close();
            if (offers != null) {
                offers.abandon();
            }
            terrain = new TerrainStream(this, pacer, loop, offers);
            crowd = new CrowdStream(pacer, scratch);
            data.clear();
            visit++;
            onSentAway.accept(destination, arrival);
        }
    }

    public void onSentAway(BiConsumer<Destination, Arrival> handler) {
        onSentAway = handler;
    }

    /** Whether there has been a Welcome at all. */
    public boolean isWelcomed() {
        return welcomedVisit >= 0;
    }

    /** Whether the player is in a world now, on this visit. */
    public boolean isOnVisit(int number) {
        return number == visit && welcomedVisit == visit;
    }

    public boolean isBetweenWorlds() {
        return welcomedVisit != visit;
    }

    public void credit(long markId) {
        if (touch() && !pacer.credit(markId)) {
            link.disconnect(Disconnect.Reason.PROTOCOL_ERROR, "a Credit answers no Mark");
        }
    }

    public void fetch(Fetch fetch) {
        if (touch() && (offers == null || !offers.answer(fetch))) {
            link.disconnect(Disconnect.Reason.PROTOCOL_ERROR, "a Fetch does not match any unanswered Offer");
        }
    }

    /** The link has become writable again. */
    public void resume() {
        if (touch()) {
            loop.settleSoon();
        }
    }

    /** The link has closed. */
    public void close() {
        if (!closed) {
            closed = true;
            terrain.close();
            loop.forget(this);
            pacer.close();
        }
    }

    void chunksLoaded(Page page) {
        if (terrain.of(page).owedCount() > 0) {
            touch();
        }
    }

    void chunkChanged(Page page, int slot, byte[] deltaFrame) {
        if (terrain.of(page).changed(page, slot, deltaFrame)) {
            touch();
        }
    }

    void tileChanged(Page page, int slot) {
        if (terrain.of(page).replaced(page, slot)) {
            touch();
        }
    }

    void settle() {
        unsettled = false;
        if (closed) {
            return;
        }
        crowd.catchUp();
        if (pumpDue) {
            pumpDue = false;
            data.pump();
            terrain.pump();
        }
        pacer.flush();
    }

    void checkAlive(long timeoutNanos) {
        if (isWelcomed() && !closed) {
            pacer.checkAlive(timeoutNanos);
        }
    }

    /** Asks to be pumped and flushed, and returns whether the stream is still open. */
    private boolean touch() {
        pumpDue = true;
        return unsettle();
    }

    /** As {@link #touch}, for news that can bring no terrain or data with it. */
    private boolean unsettle() {
        if (!unsettled && !closed) {
            unsettled = true;
            loop.unsettle(this);
        }
        return !closed;
    }
}
