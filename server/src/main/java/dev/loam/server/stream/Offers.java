package dev.loam.server.stream;

import com.google.protobuf.ByteString;
import dev.loam.protocol.ContentHash;
import dev.loam.protocol.Frames;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.v1.Chunk;
import dev.loam.protocol.v1.Fetch;
import dev.loam.protocol.v1.Offer;
import dev.loam.protocol.v1.OfferedChunks;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.world.Page;
import dev.loam.server.world.PublishedChunk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The hashes offered to one client that keeps chunks, until it says which of them it lacks. Each offer gets one answer,
 * which can ask only for what was offered, so a client cannot fetch more than it would have been sent.
 */
final class Offers {
    /** An offer is sent at this size, so that it passes the window by no more than a chunk would. */
    private static final int DRAFT_BYTES = Protocol.MAX_CHUNKS_PER_OFFER * ContentHash.BYTES;

    private final Pacer pacer;
    private final Map<Integer, List<Group>> unanswered = new HashMap<>();
    private final Map<PagePos, Long> awaitedSlots = new HashMap<>();
    private final Map<PagePos, Group> plainDrafts = new HashMap<>();
    private List<Group> draft = new ArrayList<>();
    private Offer.Builder message = Offer.newBuilder();
    private int draftBytes;
    private int nextId;

    /** The ids of offers that were made in a world that the player has left are below this. */
    private int firstCurrentId;

    /** What was said of a chunk. It does not keep the chunk in memory. */
    private record Version(ByteString hash, long revision) {
        static Version of(PublishedChunk.Encoded chunk) {
            return new Version(chunk.hash(), chunk.revision());
        }
    }

    /** Chunks of one page that are offered together. */
    static final class Group {
        private final ChunkStream stream;
        private final PagePos page;
        private final SortedMap<Integer, Version> versions = new TreeMap<>();
        private long slots;

        private Group(ChunkStream stream, PagePos page) {
            this.stream = stream;
            this.page = page;
        }

        PagePos page() {
            return page;
        }

        long slots() {
            return slots;
        }

        /** Those of some slots whose chunks are still as they were offered. */
        long unchanged(Page now, long among) {
            long same = 0;
            for (long rest = among; rest != 0; rest &= rest - 1) {
                int slot = Long.numberOfTrailingZeros(rest);
                if (now.chunk(slot) instanceof PublishedChunk.Encoded chunk
                        && Version.of(chunk).equals(versions.get(slot))) {
                    same |= 1L << slot;
                }
            }
            return same;
        }

        private OfferedChunks.Builder toWire() {
            OfferedChunks.Builder wire = OfferedChunks.newBuilder()
                    .setChunks(page.chunkSet(slots))
                    .setHashes(ByteString.copyFrom(
                            versions.values().stream().map(Version::hash).toList()));
            if (versions.values().stream().anyMatch(version -> version.revision != 0)) {
                versions.values().forEach(version -> wire.addRevisions(version.revision));
            }
            return wire;
        }
    }

    Offers(Pacer pacer) {
        this.pacer = pacer;
    }

    boolean isFull() {
        return unanswered.size() >= Protocol.MAX_UNANSWERED_OFFERS;
    }

    /** The slots of a page that have been offered, and of which nothing may be said until the answer. */
    long awaited(PagePos page) {
        return awaitedSlots.getOrDefault(page, 0L);
    }

    /** Adds a chunk to the next offer, for which there must be room. The stream hears the answer. */
    void add(ChunkStream stream, PagePos page, int slot, PublishedChunk.Encoded chunk) {
        boolean plain = chunk.isVoxelsAlone();
        Group group =
                plain ? plainDrafts.computeIfAbsent(page, key -> new Group(stream, key)) : new Group(stream, page);
        group.versions.put(slot, Version.of(chunk));
        group.slots |= 1L << slot;
        awaitedSlots.merge(page, 1L << slot, (some, more) -> some | more);
        draftBytes += ContentHash.BYTES;
        if (!plain) {
            Chunk whole = chunk.whole();
            OfferedChunks wire = group.toWire()
                    .clearRevisions()
                    .addRevisions(whole.getRevision())
                    .addAllChanges(whole.getChangesList())
                    .addAllData(whole.getDataList())
                    .build();
            draft.add(group);
            message.addGroups(wire);
            draftBytes += wire.getSerializedSize();
        }
        pacer.metrics().chunksOffered.increment();
        if (draftBytes >= DRAFT_BYTES) {
            send();
        }
    }

    /** Sends what has been added, if anything. */
    void send() {
        if (draftBytes == 0) {
            return;
        }
        for (Group group : plainDrafts.values()) {
            draft.add(group);
            message.addGroups(group.toWire());
        }
        unanswered.put(nextId, draft);
        pacer.sendTerrain(Frames.of(
                ServerMessage.newBuilder().setOffer(message.setId(nextId++)).build()));
        plainDrafts.clear();
        draft = new ArrayList<>();
        message = Offer.newBuilder();
        draftBytes = 0;
    }

    /** Returns false if the fetch answers no offer, or asks for more than that held. */
    boolean answer(Fetch fetch) {
        List<Group> groups = unanswered.remove(fetch.getOffer());
        if (groups == null || groups.size() != fetch.getSlotsCount()) {
            return false;
        }
        for (int i = 0; i < groups.size(); i++) {
            Group group = groups.get(i);
            long lacking = fetch.getSlots(i);
            if ((lacking & ~group.slots) != 0) {
                return false;
            }
            if (fetch.getOffer() - firstCurrentId >= 0) {
                awaitedSlots.computeIfPresent(
                        group.page, (page, slots) -> slots == group.slots ? null : slots & ~group.slots);
                pacer.metrics().chunksFetched.increment(Long.bitCount(lacking));
                group.stream.answered(group, lacking);
            }
        }
        return true;
    }

    /** The player has left the world. The offers made there still get their answers, which then mean nothing. */
    void abandon() {
        awaitedSlots.clear();
        firstCurrentId = nextId;
    }
}
