package dev.loam.server.stream;

import dev.loam.protocol.PagePos;
import dev.loam.server.world.Page;
import dev.loam.server.world.PublishedChunk;
import java.io.ByteArrayOutputStream;

/** The frames of a page's encoded chunks at one moment, side by side, so that a run of them is sent in one copy. */
final class Bundle {
    private final long slots;
    private final byte[] frames;

    /** Where each slot's frame starts, and then the end of the last. A slot with no frame takes no room. */
    private final int[] starts = new int[PagePos.SLOTS + 1];

    Bundle(Page page) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        long found = 0;
        for (int slot = 0; slot < PagePos.SLOTS; slot++) {
            if (page.chunk(slot) instanceof PublishedChunk.Encoded chunk) {
                out.writeBytes(chunk.frame());
                found |= 1L << slot;
            }
            starts[slot + 1] = out.size();
        }
        slots = found;
        frames = out.toByteArray();
    }

    int bytes() {
        return frames.length;
    }

    /** Sends those of the wanted slots that it has, while there is room, and returns them. */
    long send(long wanted, Pacer pacer) {
        long rest = wanted & slots;
        while (rest != 0 && pacer.hasRoomForTerrain()) {
            int first = Long.numberOfTrailingZeros(rest);
            int end = Long.numberOfTrailingZeros(slots & ~rest & -1L << first);
            while (starts[end - 1] - starts[first] >= pacer.runBytes()) {
                end--;
            }
            pacer.sendTerrain(frames, starts[first], starts[end] - starts[first]);
            rest &= -2L << (end - 1);
        }
        return wanted & slots & ~rest;
    }
}
