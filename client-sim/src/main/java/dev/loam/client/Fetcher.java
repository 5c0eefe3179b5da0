package dev.loam.client;

import com.google.protobuf.ByteString;
import dev.loam.protocol.Offered;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.v1.Chunk;
import dev.loam.protocol.v1.ClientMessage;
import dev.loam.protocol.v1.Fetch;
import dev.loam.protocol.v1.Offer;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Answers one connection's offers from a cache. The server says nothing of an offer's chunks until it has the answer,
 * so other messages need not wait for the disk. Owned by the connection's event loop.
 */
final class Fetcher {
    private final ChunkCache cache;
    private final Link link;
    private int unanswered;

    Fetcher(ChunkCache cache, Link link) {
        this.cache = cache;
        this.link = link;
    }

    void keep(Chunk chunk) {
        if (chunk.getVoxels().hasEncoded()) {
            cache.keep(chunk.getVoxels().getEncoded());
        }
    }

    /** Later, on the event loop, hands over the chunks that the cache has and asks for the others. */
    void answer(Offer offer, Consumer<Chunk> onKept) {
        if (++unanswered > Protocol.MAX_UNANSWERED_OFFERS) {
            throw new ProtocolException("more than " + Protocol.MAX_UNANSWERED_OFFERS + " offers came unanswered");
        }
        Offered offered = new Offered(offer);
        var unused = cache.find(offered.hashes())
                .thenAcceptAsync(found -> reply(offered, found, onKept), link::onLoop)
                .exceptionally(link::failWithCause);
    }

    private void reply(Offered offered, Map<ByteString, ByteString> found, Consumer<Chunk> onKept) {
        unanswered--;
        if (!link.isOver()) {
            Fetch fetch = offered.answer(found, onKept);
            link.send(ClientMessage.newBuilder().setFetch(fetch).build());
            link.flush();
        }
    }
}
