package dev.loam.server.stream;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Frames;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.protocol.v1.UniformChunks;
import dev.loam.protocol.v1.ViewComplete;
import dev.loam.server.world.Holding;
import dev.loam.server.world.Page;
import dev.loam.server.world.PublishedChunk;
import dev.loam.server.world.View;
import org.jspecify.annotations.Nullable;

/**
 * Brings one client's chunks, or its tiles of one level, into line with its view. It keeps no queue of them: the next is chosen when there is room
 * to write it, so it is always the nearest that is ready, at its latest revision.
 *
 * <p>Every held chunk is either owed, or has been sent with every delta since. One that has been offered to a client
 * that keeps chunks stays owed, and is left alone, until the client answers.
 */
final class ChunkStream {
    /**
     * The chunks within three of the player always go strictly in order. Beyond them, a fast link gets the rest of a
     * page along with its nearest chunk: that is cheaper, and delays the next by milliseconds.
     */
    private static final int CLOSE_RANKS = 123;

    private final int level;
    private final Retiring retiring;
    private final Pacer pacer;
    private final StreamLoop loop;
    private final @Nullable Offers offers;
    private Holding holding = Holding.nothing();

    // Sets of slots, by the view's cells. A chunk that missed a delta, or is fetched, is both given and owed.
    private long[] given = new long[holding.view().cells()];
    private long[] owed = new long[holding.view().cells()];

    private int owedCount;

    /** Nothing before this rank is owed. */
    private int firstRank;

    private boolean announced = true;
    private boolean timingView;
    private long viewStartNanos;

    /** There are no {@code offers} for a client that keeps no chunks. */
    ChunkStream(int level, Pacer pacer, StreamLoop loop, @Nullable Offers offers, Retiring retiring) {
        this.level = level;
        this.retiring = retiring;
        this.offers = offers;
        this.pacer = pacer;
        this.loop = loop;
    }

    Holding holding() {
        return holding;
    }

    void follow(Holding moved) {
        View old = holding.view();
        View view = moved.view();
        for (int cell = 0; cell < given.length; cell++) {
            long lost = given[cell] == 0 ? 0 : given[cell] & ~view.held(view.cellOf(old.pageAt(cell)));
            if (lost != 0) {
                retiring.add(old.pageAt(cell), lost);
            }
        }
        given = view.realign(old, given);
        owed = view.realign(old, owed);
        owedCount = 0;
        boolean fromNothing = true;
        for (int cell = 0; cell < given.length; cell++) {
            given[cell] &= view.held(cell);
            owed[cell] = view.held(cell) & (owed[cell] | ~given[cell]);
            if (owed[cell] != 0 && !retiring.isEmpty()) {
                // The client still has these, but has heard nothing of them since they left its view.
                given[cell] |= retiring.takeBack(view.pageAt(cell), owed[cell]);
            }
            owedCount += Long.bitCount(owed[cell]);
            fromNothing &= given[cell] == 0;
        }
        holding = moved;
        firstRank = 0;
        announced = level > 0;
        if (fromNothing) {
            timingView = true;
            viewStartNanos = loop.nowNanos();
        }
    }

    int owedCount() {
        return owedCount;
    }

    boolean owes(ChunkPos chunk) {
        int cell = holding.view().cellOf(chunk.page());
        return cell != View.NO_CELL && (owed[cell] & 1L << chunk.slot()) != 0;
    }

    /** Passes on a delta or, with no room for it, owes the chunk again. Returns false if the client lacks it anyway. */
    boolean changed(Page page, int slot, byte[] deltaFrame) {
        if (!isCurrent(page, slot)) {
            return false;
        }
        if (pacer.hasRoomForNews(deltaFrame.length)) {
            pacer.send(deltaFrame);
        } else {
            replaced(page, slot);
            pacer.metrics().chunksResent.increment();
        }
        return true;
    }

    /** Owes a chunk again. Returns false if it is owed already, or not held. */
    boolean replaced(Page page, int slot) {
        if (!isCurrent(page, slot)) {
            return false;
        }
        owed[holding.view().cellOf(page.pos())] |= 1L << slot;
        owedCount++;
        firstRank = 0;
        return true;
    }

    private boolean isCurrent(Page page, int slot) {
        int cell = holding.view().cellOf(page.pos());
        return (given[cell] & ~owed[cell] & 1L << slot) != 0;
    }

    /**
     * The client has these chunks as they were offered, but for those that it lacks. Deltas were withheld meanwhile, so
     * a chunk that has changed stays owed. A delta is published before it is passed on, so none can slip between.
     */
    void answered(Offers.Group offered, long lacking) {
        int cell = holding.view().cellOf(offered.page());
        long held = offered.slots() & holding.view().held(cell);
        long gone = offered.slots() & ~lacking & ~held;
        if (gone != 0) {
            retiring.add(offered.page(), gone);
        }
        if (held != 0) {
            long settled = offered.unchanged(holding.page(cell), held & ~lacking);
            given[cell] |= held;
            owed[cell] &= ~settled;
            owedCount -= Long.bitCount(settled);
        }
    }

    /** Sends what is owed and ready, nearest first, for as long as there is room. */
    void pump() {
        if (owedCount > 0 && pacer.hasRoomForTerrain()) {
            sendReady();
        }
        if (owedCount == 0 && !announced) {
            announce();
        } else if (owedCount > 0 && !pacer.hasRoomForTerrain()) {
            pacer.askForCredit();
        }
    }

    private void sendReady() {
        View view = holding.view();
        long[] ready = new long[owed.length];
        int readyCount = 0;
        for (int cell = 0; cell < owed.length; cell++) {
            if (owed[cell] != 0) {
                ready[cell] = owed[cell] & holding.page(cell).published() & ~waitingForAnswers(cell);
                readyCount += Long.bitCount(ready[cell]);
            }
        }
        int owedBefore = owedCount;
        firstRank = view.nextRank(firstRank, owed);
        for (int rank = firstRank; readyCount > 0 && pacer.hasRoomForTerrain(); rank++) {
            rank = view.nextRank(rank, ready);
            int cell = view.cellAtRank(rank);
            boolean byPage = rank >= CLOSE_RANKS && pacer.isFast();
            long done = serve(cell, byPage ? ready[cell] : 1L << view.slotAtRank(rank), ready[cell]);
            ready[cell] &= ~done;
            readyCount -= Long.bitCount(done);
        }
        pacer.metrics().chunksSent.increment(owedBefore - owedCount);
        if (level > 0) {
            pacer.metrics().tilesSent.increment(owedBefore - owedCount);
        }
        if (offers != null) {
            offers.send();
        }
    }

    /** Sends or offers the chosen slots while there is room, and returns those of the ready that are dealt with. */
    private long serve(int cell, long chosen, long ready) {
        Page page = holding.page(cell);
        Bundle bundle =
                offers == null && Long.bitCount(chosen) > 1 ? loop.bundles().toSend(page, chosen) : null;
        long sent = bundle == null ? 0 : bundle.send(chosen, pacer);
        long done = sent;
        while ((chosen & ~done) != 0 && pacer.hasRoomForTerrain()) {
            int slot = Long.numberOfTrailingZeros(chosen & ~done);
            sent |= isLeftToOffers(cell, slot) ? 0 : send(page, slot, ready & ~done);
            done |= sent | 1L << slot;
        }
        given[cell] |= sent;
        owed[cell] &= ~sent;
        owedCount -= Long.bitCount(sent);
        return done;
    }

    /** The slots of a cell that are in an offer, or for which there is no room in one. */
    private long waitingForAnswers(int cell) {
        if (offers == null) {
            return 0;
        }
        Page page = holding.page(cell);
        return offers.awaited(page.pos()) | (offers.isFull() ? page.encoded() & ~given[cell] : 0);
    }

    /** Offers a chunk that the client may have kept, if there is room. Returns false if it is to be sent whole. */
    private boolean isLeftToOffers(int cell, int slot) {
        if (offers == null
                || (given[cell] & 1L << slot) != 0
                || !(holding.page(cell).chunk(slot) instanceof PublishedChunk.Encoded chunk)
                || chunk.hash().isEmpty()) {
            return false;
        }
        if (!offers.isFull()) {
            offers.add(this, holding.page(cell).pos(), slot, chunk);
        }
        return true;
    }

    /** Returns the slots sent: none if the world has let go of the chunk already, and several if it is uniform. */
    private long send(Page page, int slot, long readySlots) {
        PublishedChunk chunk = page.chunk(slot);
        if (chunk instanceof PublishedChunk.Encoded encoded) {
            pacer.sendTerrain(encoded.frame());
            return 1L << slot;
        }
        if (chunk == null) {
            return 0;
        }
        long alike = 1L << slot;
        for (long rest = readySlots & ~page.encoded(); rest != 0; rest &= rest - 1) {
            if (chunk.equals(page.chunk(Long.numberOfTrailingZeros(rest)))) {
                alike |= Long.lowestOneBit(rest);
            }
        }
        ServerMessage.Builder message = ServerMessage.newBuilder();
        if (chunk instanceof PublishedChunk.Uniform uniform) {
            message.setUniformChunks(UniformChunks.newBuilder()
                    .setChunks(page.pos().chunkSet(alike))
                    .setBlock(uniform.block()));
        } else {
            message.setUnavailable(page.pos().chunkSet(alike));
        }
        pacer.sendTerrain(Frames.of(message.build()));
        return alike;
    }

    ViewComplete.Builder completion() {
        View view = holding.view();
        return ViewComplete.newBuilder()
                .setCenter(view.center().toWire())
                .setLoadRadius(view.radii().load());
    }

    private void announce() {
        announced = true;
        pacer.send(ServerMessage.newBuilder().setViewComplete(completion()));
        if (timingView) {
            timingView = false;
            pacer.metrics().viewCompleted(loop.nowNanos() - viewStartNanos);
        }
    }
}
