package dev.loam.server.world;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Fold;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Planet;
import dev.loam.server.storage.format.StoredTicket;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One owner's demand that a disc of columns stay loaded. A column and an owner identify it.
 *
 * @param radius in columns: it holds those whose squared distance is at most this squared
 * @param loadOnly whether the game stands still in them
 */
public record Ticket(
        ColumnPos column,
        String owner,
        String reason,
        int radius,
        boolean persistent,
        @Nullable Instant expiresAt,
        boolean loadOnly) {
    public static final int MAX_RADIUS = 128;

    private static final String MODULE_PREFIX = "game/";
    private static final int MAX_OWNER_LENGTH = 64;
    private static final int MAX_REASON_LENGTH = 256;
    private static final Instant LATEST_EXPIRY = Instant.parse("9999-12-31T23:59:59Z");

    /** Throws {@link IllegalArgumentException}, naming the cause, for a value that is out of bounds. */
    public Ticket {
        long limit = (BlockPos.LIMIT >> ChunkPos.SHIFT) - MAX_RADIUS;
        if (column.face() < 0
                || column.face() >= Planet.FACES
                || Math.max(column.x(), column.z()) > limit
                || Math.min(column.x(), column.z()) < -limit) {
            throw new IllegalArgumentException(column + " is outside the world");
        }
        if (radius < 0 || radius > MAX_RADIUS) {
            throw new IllegalArgumentException("a ticket's radius is 0 to " + MAX_RADIUS + " columns");
        }
        if (owner.isBlank() || !isText(owner, MAX_OWNER_LENGTH)) {
            throw new IllegalArgumentException("an owner is 1 to " + MAX_OWNER_LENGTH + " printable characters");
        }
        if (!isText(reason, MAX_REASON_LENGTH)) {
            throw new IllegalArgumentException("a reason is at most " + MAX_REASON_LENGTH + " printable characters");
        }
        if (expiresAt != null && (expiresAt.getEpochSecond() <= 0 || expiresAt.isAfter(LATEST_EXPIRY))) {
            throw new IllegalArgumentException("a ticket expires between the years 1970 and 9999");
        }
    }

    /** A ticket whose columns tick. */
    public Ticket(
            ColumnPos column,
            String owner,
            String reason,
            int radius,
            boolean persistent,
            @Nullable Instant expiresAt) {
        this(column, owner, reason, radius, persistent, expiresAt, false);
    }

    /** The owner of a module's ticket. */
    public static String ownerFor(String module, String label) {
        return MODULE_PREFIX + module + "/" + label;
    }

    /** The module whose quota it counts against, or the empty string. */
    String module() {
        int end = owner.startsWith(MODULE_PREFIX) ? owner.indexOf('/', MODULE_PREFIX.length()) : -1;
        return end < 0 ? "" : owner.substring(MODULE_PREFIX.length(), end);
    }

    static Ticket from(StoredTicket stored) {
        long expiry = stored.getExpiresAtMillis();
        return new Ticket(
                ChunkPos.from(stored.getColumn()).column(),
                stored.getOwner(),
                stored.getReason(),
                stored.getRadius(),
                true,
                expiry == 0 ? null : Instant.ofEpochMilli(expiry),
                stored.getLoadOnly());
    }

    boolean covers(ColumnPos other, Geometry geometry) {
        return geometry.distanceSquared(other.chunk(0), column.chunk(0)) <= (long) radius * radius;
    }

    public List<ColumnPos> columns(Geometry geometry) {
        List<ColumnPos> columns = new ArrayList<>();
        List<Fold> folds = geometry.around(column.chunk(0), radius);
        for (Fold fold : folds) {
            ChunkPos center = fold.apply(column.chunk(0));
            for (int dz = -radius; dz <= radius; dz++) {
                for (int dx = -radius; dx <= radius; dx++) {
                    if (dx * dx + dz * dz <= radius * radius && geometry.contains(center.plus(dx, 0, dz))) {
                        columns.add(center.plus(dx, 0, dz).column());
                    }
                }
            }
        }
        return folds.size() == 1 ? columns : columns.stream().distinct().toList();
    }

    StoredTicket toStored() {
        return StoredTicket.newBuilder()
                .setColumn(column.chunk(0).toWire())
                .setOwner(owner)
                .setReason(reason)
                .setRadius(radius)
                .setLoadOnly(loadOnly)
                .setExpiresAtMillis(expiresAt == null ? 0 : expiresAt.toEpochMilli())
                .build();
    }

    /** Half of a surrogate pair would be stored as "?", and so make two owners one. */
    private static boolean isText(String text, int maxLength) {
        return text.length() <= maxLength
                && text.codePoints()
                        .noneMatch(c -> Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE);
    }
}
