package dev.loam.server.stream;

import dev.loam.server.world.SharedFrame;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The shared data of the world and of columns that one client is owed. A slow one skips to the latest of each. */
final class DataStream {
    private final Pacer pacer;
    private final Map<Object, byte[]> owed = new LinkedHashMap<>();

    DataStream(Pacer pacer) {
        this.pacer = pacer;
    }

    /** What there is room for goes at once, and so before the answer to the request that changed it. */
    void share(List<SharedFrame> frames) {
        frames.forEach(shared -> owed.put(shared.subject(), shared.frame()));
        pump();
    }

    void pump() {
        if (owed.isEmpty()) {
            return;
        }
        for (var frames = owed.values().iterator(); frames.hasNext(); frames.remove()) {
            if (!pacer.hasRoomForNews(0)) {
                pacer.askForCredit();
                return;
            }
            pacer.send(frames.next());
        }
    }

    void clear() {
        owed.clear();
    }
}
