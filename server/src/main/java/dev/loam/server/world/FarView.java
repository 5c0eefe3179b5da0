package dev.loam.server.world;

import java.util.ArrayList;
import java.util.List;

/**
 * The tiles that one player holds. Each level has a sphere that moves as the view of chunks does, with its own
 * hysteresis, and holds the part of it that the sphere of the level below does not cover. So the rings meet whatever
 * their sizes, and the inner edge of each has the hysteresis of the next finer.
 */
final class FarView implements Demand {
    private final List<Layer> layers = new ArrayList<>();

    private static final class Layer {
        final ViewDemand ring = new ViewDemand();
        View sphere;

        Layer(View sphere) {
            this.sphere = sphere;
        }
    }

    /** Brings the rings into line with a view of chunks that has moved. */
    void follow(View near, List<View.Radii> rings, Heading heading, Residency residency) {
        while (layers.size() > rings.size()) {
            Layer dropped = layers.remove(layers.size() - 1);
            residency.move(dropped.ring.holding(), Holding.nothing().view());
        }
        View finer = near;
        boolean finerMoved = true;
        for (int level = 1; level <= rings.size(); level++) {
            if (layers.size() < level) {
                layers.add(new Layer(finer.emptyAbove()));
            }
            Layer layer = layers.get(level - 1);
            View.Radii radii = rings.get(level - 1);
            boolean moved = !layer.sphere.center().equals(near.center().atLevel(level))
                    || !layer.sphere.radii().equals(radii);
            if (moved) {
                layer.sphere = layer.sphere.moveTo(near.center().atLevel(level), radii, heading);
            }
            if (moved || finerMoved) {
                layer.ring.follow(residency.move(layer.ring.holding(), layer.sphere.outside(finer)));
            }
            finer = layer.sphere;
            finerMoved = moved;
        }
    }

    int levels() {
        return layers.size();
    }

    /** From level 1 up. A ring that has not changed keeps its holding. */
    List<Holding> holdings() {
        return layers.stream().map(layer -> layer.ring.holding()).toList();
    }

    @Override
    public int take(int max, Taker taker) {
        int count = 0;
        for (int i = 0; i < layers.size() && count < max; i++) {
            count += layers.get(i).ring.take(max - count, taker);
        }
        return count;
    }
}
