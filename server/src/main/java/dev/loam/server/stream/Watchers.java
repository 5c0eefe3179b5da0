package dev.loam.server.stream;

import dev.loam.server.world.Holding;
import dev.loam.server.world.Page;
import dev.loam.server.world.View;
import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Which of a loop's streams hold something in each page, so that news of a page costs nothing to the others. */
final class Watchers {
    private final Map<Page, Set<PlayerStream>> streamsByPage = new HashMap<>();

    Set<PlayerStream> of(Page page) {
        return streamsByPage.getOrDefault(page, Set.of());
    }

    void move(PlayerStream stream, Holding from, Holding to) {
        for (int cell = 0; cell < from.view().cells(); cell++) {
            if (isOnlyIn(from, cell, to.view())) {
                streamsByPage.computeIfPresent(from.page(cell), (page, streams) -> {
                    streams.remove(stream);
                    return streams.isEmpty() ? null : streams;
                });
            }
        }
        for (int cell = 0; cell < to.view().cells(); cell++) {
            if (isOnlyIn(to, cell, from.view())) {
                streamsByPage
                        .computeIfAbsent(to.page(cell), page -> new ObjectLinkedOpenHashSet<>(2))
                        .add(stream);
            }
        }
    }

    private static boolean isOnlyIn(Holding holding, int cell, View other) {
        return holding.view().held(cell) != 0
                && other.held(other.cellOf(holding.page(cell).pos())) == 0;
    }
}
