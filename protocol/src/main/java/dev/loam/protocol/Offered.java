package dev.loam.protocol;

import com.google.protobuf.ByteString;
import dev.loam.protocol.v1.Chunk;
import dev.loam.protocol.v1.Fetch;
import dev.loam.protocol.v1.Offer;
import dev.loam.protocol.v1.OfferedChunks;
import dev.loam.protocol.v1.Voxels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** An offer, as a client reads it. */
public final class Offered {
    private final Offer offer;
    private final List<Item> items = new ArrayList<>();

    private record Item(int group, ChunkPos at, ByteString hash, long revision) {}

    /** Throws {@link ProtocolException} if the offer is malformed. */
    public Offered(Offer offer) {
        this.offer = offer;
        for (int index = 0; index < offer.getGroupsCount(); index++) {
            add(index, offer.getGroups(index));
        }
    }

    public List<ByteString> hashes() {
        return items.stream().map(Item::hash).toList();
    }

    /** Hands over each chunk whose voxels are kept, as the server would have sent it, and asks for the others. */
    public Fetch answer(Map<ByteString, ByteString> keptByHash, Consumer<Chunk> onKept) {
        Fetch.Builder fetch = Fetch.newBuilder().setOffer(offer.getId());
        offer.getGroupsList().forEach(group -> fetch.addSlots(0));
        for (Item item : items) {
            ByteString voxels = keptByHash.get(item.hash);
            if (voxels == null) {
                fetch.setSlots(item.group, fetch.getSlots(item.group) | 1L << item.at.slot());
            } else {
                onKept.accept(Chunk.newBuilder()
                        .setAt(item.at.toWire())
                        .setRevision(item.revision)
                        .setVoxels(Voxels.newBuilder().setEncoded(voxels))
                        .addAllChanges(offer.getGroups(item.group).getChangesList())
                        .addAllData(offer.getGroups(item.group).getDataList())
                        .build());
            }
        }
        return fetch.build();
    }

    private void add(int index, OfferedChunks group) {
        PagePos page = PagePos.from(group.getChunks().getPage());
        int count = Long.bitCount(group.getChunks().getSlots());
        if (count == 0
                || group.getHashes().size() != count * ContentHash.BYTES
                || (group.getRevisionsCount() != 0 && group.getRevisionsCount() != count)
                || (count > 1 && group.getChangesCount() + group.getDataCount() > 0)) {
            throw new ProtocolException("an offer's parts do not match its chunks");
        }
        if (items.size() + count > Protocol.MAX_CHUNKS_PER_OFFER) {
            throw new ProtocolException("an offer has more than " + Protocol.MAX_CHUNKS_PER_OFFER + " chunks");
        }
        int first = items.size();
        PagePos.forEachSlot(group.getChunks().getSlots(), slot -> {
            int nth = items.size() - first;
            items.add(new Item(
                    index,
                    page.chunk(slot),
                    group.getHashes().substring(nth * ContentHash.BYTES, (nth + 1) * ContentHash.BYTES),
                    group.getRevisionsCount() == 0 ? 0 : group.getRevisions(nth)));
        });
    }
}
