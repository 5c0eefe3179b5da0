package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PagePos;
import dev.loam.server.world.View;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.ObjLongConsumer;

/**
 * A union of views and tickets. A page's counts are kept bit by bit, in one mask for each binary digit, so that adding
 * a holder to 64 chunks is a few operations, and a page that one player covers is one {@code long}.
 */
final class Zone {
    private static final int PAGE_BYTES = 104;

    private final Map<PagePos, long[]> digitsByPage = new HashMap<>();
    private final ObjLongConsumer<PagePos> onFlip;

    /** The listener hears of the slots that enter or leave. */
    Zone(ObjLongConsumer<PagePos> onFlip) {
        this.onFlip = onFlip;
    }

    boolean covers(ChunkPos chunk) {
        long[] digits = digitsByPage.get(chunk.page());
        return digits != null && (covered(digits) & 1L << chunk.slot()) != 0;
    }

    void move(View from, View to) {
        to.forEachNotIn(from, this::add);
        from.forEachNotIn(to, this::remove);
    }

    void add(PagePos page, long slots) {
        long[] digits = digitsByPage.computeIfAbsent(page, key -> new long[1]);
        long entered = slots & ~covered(digits);
        long carry = slots;
        for (int i = 0; carry != 0; i++) {
            if (i == digits.length) {
                digits = Arrays.copyOf(digits, i + 1);
                digitsByPage.put(page, digits);
            }
            digits[i] ^= carry;
            carry &= ~digits[i];
        }
        if (entered != 0) {
            onFlip.accept(page, entered);
        }
    }

    void remove(PagePos page, long slots) {
        long[] digits = Objects.requireNonNull(digitsByPage.get(page));
        long borrow = slots;
        for (int i = 0; borrow != 0; i++) {
            digits[i] ^= borrow;
            borrow &= digits[i];
        }
        long covered = covered(digits);
        if (covered == 0) {
            digitsByPage.remove(page);
        }
        if ((slots & ~covered) != 0) {
            onFlip.accept(page, slots & ~covered);
        }
    }

    long memoryBytes() {
        return (long) digitsByPage.size() * PAGE_BYTES;
    }

    private static long covered(long[] digits) {
        long covered = 0;
        for (long digit : digits) {
            covered |= digit;
        }
        return covered;
    }
}
