package dev.loam.protocol;

import dev.loam.protocol.Planet.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How a cube's faces lie in space, and the folds between them that follow from that. A face's sides are numbered by
 * quarter turns: +x, +z, -x, -z.
 */
final class CubeNet {
    private static final int SIDES = 4;

    /** Faces 0 to 3 go round the equator along +x. Face 4 is beyond their -z sides, and face 5 beyond their +z. */
    private static final List<Axes> AXES = List.of(
            new Axes(new Point(1, 0, 0), new Point(0, 1, 0), new Point(0, 0, 1)),
            new Axes(new Point(0, -1, 0), new Point(1, 0, 0), new Point(0, 0, 1)),
            new Axes(new Point(-1, 0, 0), new Point(0, -1, 0), new Point(0, 0, 1)),
            new Axes(new Point(0, 1, 0), new Point(-1, 0, 0), new Point(0, 0, 1)),
            new Axes(new Point(1, 0, 0), new Point(0, 0, -1), new Point(0, 1, 0)),
            new Axes(new Point(1, 0, 0), new Point(0, 0, 1), new Point(0, -1, 0)));

    private final List<List<Fold>> edges = new ArrayList<>();
    private final List<List<Fold>> ways = new ArrayList<>();

    private record Axes(Point x, Point up, Point z) {
        Point side(int side) {
            return (side % 2 == 0 ? x : z).times(side < 2 ? 1 : -1);
        }
    }

    CubeNet(long faceMin, long faceSize) {
        for (Axes from : AXES) {
            edges.add(IntStream.range(0, SIDES)
                    .mapToObj(side -> edge(from, side, faceMin, faceSize))
                    .toList());
        }
        for (int from = 0; from < Planet.FACES; from++) {
            List<Fold> all = unfoldings(from);
            for (int face = 0; face < Planet.FACES; face++) {
                int to = face;
                ways.add(all.stream().filter(fold -> fold.face() == to).toList());
            }
        }
    }

    /** The point of a cube from -1 to 1 that is at u along a face's x, and v along its z. */
    static Point onCube(int face, double u, double v) {
        Axes axes = AXES.get(face);
        return axes.up.plus(axes.x.times(u)).plus(axes.z.times(v));
    }

    List<Fold> edges(int face) {
        return edges.get(face);
    }

    /** Every fold that a shortest way between two faces may take: none within a face, 3 to the next, 12 to the far. */
    List<Fold> ways(int from, int to) {
        return ways.get(from * Planet.FACES + to);
    }

    /** Such a way crosses one or two of the four faces round its first, and then perhaps enters the far one. */
    private List<Fold> unfoldings(int from) {
        List<Fold> direct = edges(from);
        List<Fold> round = new ArrayList<>(direct);
        round.addAll(onward(direct, from, 0));
        List<Fold> all = new ArrayList<>(round);
        all.addAll(onward(round, from, -1));
        return all;
    }

    /** Goes on over one more edge, to the faces whose up has a given product with the first face's. */
    private List<Fold> onward(List<Fold> folds, int from, int upProduct) {
        List<Fold> longer = new ArrayList<>();
        for (Fold fold : folds) {
            for (Fold next : edges(fold.face())) {
                if (AXES.get(next.face()).up.dot(AXES.get(from).up) == upProduct) {
                    longer.add(fold.then(next));
                }
            }
        }
        return longer;
    }

    /** Whoever walks over a side arrives on the face whose up is the way they went, and walks down from the old up. */
    private static Fold edge(Axes from, int side, long min, long size) {
        int face = 0;
        while (AXES.get(face).up.dot(from.side(side)) != 1) {
            face++;
        }
        int turns = 0;
        while (AXES.get(face).side((side + turns) % SIDES).dot(from.up) != -1) {
            turns++;
        }
        // The middle of the square beyond that side must become the middle of the face. Doubled, both are whole.
        Fold outward = new Fold(face, side, 0, 0);
        Fold turn = new Fold(face, turns, 0, 0);
        long middle = 2 * min + size;
        long x = middle + outward.turnX(2 * size, 0);
        long z = middle + outward.turnZ(2 * size, 0);
        return new Fold(face, turns, (middle - turn.turnX(x, z)) / 2, (middle - turn.turnZ(x, z)) / 2);
    }
}
