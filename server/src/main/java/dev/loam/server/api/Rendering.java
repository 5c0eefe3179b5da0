package dev.loam.server.api;

/**
 * How clients are asked to draw a world. Distances are in blocks. Each client's are cut down to the terrain that it is
 * sent, and they do not change how much that is.
 *
 * @param distance nothing farther is drawn; {@link #AUTO} for all the terrain that a client has
 * @param fogStart where fog begins; {@link #AUTO} for half way to its end
 * @param fogEnd where fog is full; {@link #AUTO} for the render distance
 * @param fogColor {@code 0xRRGGBB}
 */
public record Rendering(int distance, boolean fog, int fogStart, int fogEnd, int fogColor) {
    public static final int AUTO = -1;

    public Rendering {
        if (distance < AUTO || distance == 0 || fogStart < AUTO || fogEnd < AUTO) {
            throw new IllegalArgumentException("a render distance is above 0, and fog's are at least 0, or AUTO");
        }
        if (fogEnd != AUTO && fogStart > fogEnd) {
            throw new IllegalArgumentException("fog starts at " + fogStart + ", beyond its end at " + fogEnd);
        }
        if (fogColor >>> 24 != 0) {
            throw new IllegalArgumentException("a colour is 0xRRGGBB");
        }
    }

    public Rendering withDistance(int blocks) {
        return new Rendering(blocks, fog, fogStart, fogEnd, fogColor);
    }

    public Rendering withFog(int start, int end, int color) {
        return new Rendering(distance, true, start, end, color);
    }
}
