package dev.loam.protocol;

import dev.loam.protocol.v1.PlanetInfo;
import java.util.ArrayList;
import java.util.List;

/**
 * A cube-sphere: six square faces, each a grid of columns with its own up. Distances are measured over the cube, on
 * which every block is square; only {@link #toSpace} knows that it is round.
 */
public final class Planet implements Geometry {
    public static final int FACES = 6;
    public static final long MIN_RADIUS = 500;
    public static final long MAX_RADIUS = 1_000_000_000;

    /** Edges lie at multiples of this, so that none cuts a far tile or a page of chunks. */
    private static final int GRAIN = 512;

    private final long radius;
    private final long min;
    private final long size;
    private final CubeNet net;

    /** A place or a direction in space, in blocks from the planet's centre. */
    public record Point(double x, double y, double z) {
        Point times(double factor) {
            return new Point(x * factor, y * factor, z * factor);
        }

        Point plus(Point other) {
            return new Point(x + other.x, y + other.y, z + other.z);
        }

        double dot(Point other) {
            return x * other.x + y * other.y + z * other.z;
        }
    }

    private Planet(long radius, long min, long size) {
        this.radius = radius;
        this.min = min;
        this.size = size;
        net = new CubeNet(min, size);
    }

    /** Four faces make up the equator, as nearly as the grain allows, and each has 0,0 at or near its middle. */
    public static Planet ofRadius(long radius) {
        if (radius < MIN_RADIUS || radius > MAX_RADIUS) {
            throw new IllegalArgumentException("a planet's radius is " + MIN_RADIUS + " to " + MAX_RADIUS + " blocks");
        }
        long grains = Math.round(radius * Math.PI / 2 / GRAIN);
        return new Planet(radius, -(grains / 2) * GRAIN, grains * GRAIN);
    }

    public static Planet from(PlanetInfo info) {
        long size = info.getFaceSize();
        long min = info.getFaceMin();
        if (size <= 0 || size > 2 * MAX_RADIUS || min > 0 || min < -size || (size | min) % GRAIN != 0) {
            throw new ProtocolException("a planet's faces must lie round 0,0, with edges at multiples of " + GRAIN
                    + " and a size of at most " + 2 * MAX_RADIUS);
        }
        return new Planet(info.getRadius(), min, size);
    }

    public PlanetInfo toWire() {
        return PlanetInfo.newBuilder()
                .setRadius(radius)
                .setFaceMin(min)
                .setFaceSize(size)
                .build();
    }

    /** From the centre to y = 0. */
    public long radius() {
        return radius;
    }

    /** The lowest x and z of a face's blocks. */
    public long faceMin() {
        return min;
    }

    /** The highest. */
    public long faceMax() {
        return min + size - 1;
    }

    public long faceSize() {
        return size;
    }

    /** The folds over a face's four edges: +x, +z, -x and -z. */
    public List<Fold> edges(int face) {
        return net.edges(face);
    }

    /**
     * Where a point of a face is in space. Whole numbers are the corners of blocks, and x and z go up to
     * {@code faceMax() + 1}. Both faces give a point on their edge the same answer, to the last bit, on any machine.
     */
    public Point toSpace(int face, double x, double y, double z) {
        double u = spread(x);
        double v = spread(z);
        return CubeNet.onCube(face, u, v).times(((double) radius + y) / Math.sqrt(1 + (u * u + v * v)));
    }

    @Override
    public boolean contains(BlockPos at) {
        return at.face() >= 0 && at.face() < FACES && beyond(at.x(), 0) == 0 && beyond(at.z(), 0) == 0;
    }

    @Override
    public boolean liesFlat(ChunkPos chunk) {
        long x = Math.abs(beyond(chunk.x(), Fold.unit(chunk)));
        long z = Math.abs(beyond(chunk.z(), Fold.unit(chunk)));
        return Math.min(x, z) == 0 && Math.max(x, z) <= size >> Fold.unit(chunk);
    }

    @Override
    public Fold homeward(BlockPos at) {
        return homeward(at.face(), at.x(), at.z(), 0);
    }

    @Override
    public Fold homeward(ChunkPos chunk) {
        return homeward(chunk.face(), chunk.x(), chunk.z(), Fold.unit(chunk));
    }

    @Override
    public Fold toward(BlockPos at, BlockPos viewer) {
        return shortest(net.ways(at.face(), viewer.face()), at.x(), at.z(), viewer.x(), viewer.z(), 0);
    }

    @Override
    public Fold toward(ChunkPos chunk, ChunkPos viewer) {
        List<Fold> ways = net.ways(chunk.face(), viewer.face());
        return shortest(ways, chunk.x(), chunk.z(), viewer.x(), viewer.z(), Fold.unit(chunk));
    }

    @Override
    public List<Fold> around(ChunkPos center, int radiusChunks) {
        int unit = Fold.unit(center);
        List<Fold> folds = new ArrayList<>(List.of(Fold.NONE));
        for (int face = 0; face < FACES; face++) {
            for (Fold fold : net.ways(center.face(), face)) {
                long x = beyond(fold.cellX(center.x(), center.z(), unit), unit);
                long z = beyond(fold.cellZ(center.x(), center.z(), unit), unit);
                if (Addresses.lengthSquared(x, 0, z) <= (long) radiusChunks * radiusChunks) {
                    folds.add(fold);
                }
            }
        }
        return folds;
    }

    /**
     * Crosses the edge that the square is farther beyond, until it is on a face. Past a corner that is the shortest way
     * from anywhere near, so this undoes {@link #toward}.
     */
    private Fold homeward(int face, long x, long z, int unit) {
        if (beyond(x, unit) == 0 && beyond(z, unit) == 0) {
            return Fold.NONE;
        }
        Fold fold = new Fold(face, 0, -wholeLaps(x << unit), -wholeLaps(z << unit));
        while (true) {
            long overX = beyond(fold.cellX(x, z, unit), unit);
            long overZ = beyond(fold.cellZ(x, z, unit), unit);
            if (overX == 0 && overZ == 0) {
                return fold;
            }
            int side = Math.abs(overX) >= Math.abs(overZ) ? (overX > 0 ? 0 : 2) : (overZ > 0 ? 1 : 3);
            fold = fold.then(edges(fold.face()).get(side));
        }
    }

    private static Fold shortest(List<Fold> ways, long x, long z, long viewerX, long viewerZ, int unit) {
        Fold best = Fold.NONE;
        double least = Double.MAX_VALUE;
        for (int i = 0; i < ways.size(); i++) {
            double dx = (double) (ways.get(i).cellX(x, z, unit) - viewerX);
            double dz = (double) (ways.get(i).cellZ(x, z, unit) - viewerZ);
            if (dx * dx + dz * dz < least) {
                least = dx * dx + dz * dz;
                best = ways.get(i);
            }
        }
        return best;
    }

    /** How many squares a coordinate is past the last of its face, or before the first. */
    private long beyond(long coordinate, int unit) {
        return coordinate - Math.max(min >> unit, Math.min(coordinate, faceMax() >> unit));
    }

    /** As much of a coordinate as only goes round the planet and comes back. */
    private long wholeLaps(long coordinate) {
        return coordinate - coordinate % (4 * size);
    }

    /** From -1 to 1 over a face, so that each block takes up the same angle. */
    private double spread(double coordinate) {
        double share = (2 * (coordinate - (double) min) - (double) size) / (double) size;
        return Math.abs(share) == 1 ? share : StrictMath.tan(share * Math.PI / 4);
    }
}
