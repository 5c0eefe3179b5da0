package dev.loam.server.stream;

import dev.loam.server.world.Neighbourhood;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.function.IntConsumer;

/** A set of player ids, in which those who share a turn can be looked at together. */
final class IdSet {
    /** The bits of a word that are every id. */
    static final long ALL_TURNS = -1L;

    /** The bits of a word that are the ids of turn 0. */
    private static final long FIRST_TURN = Long.divideUnsigned(-1L, (1L << Neighbourhood.TURNS) - 1);

    private static final int WORD_SHIFT = 6;

    private long[] words = new long[0];
    private int size;

    /** The bits of a word that are the ids whose turn it is. */
    static long turns(Neighbourhood.Frame frame) {
        long turns = 0;
        for (long number = frame.first(); number <= frame.number(); number++) {
            turns |= FIRST_TURN << (number % Neighbourhood.TURNS);
        }
        return turns;
    }

    int size() {
        return size;
    }

    boolean contains(int id) {
        return (word(id >>> WORD_SHIFT) & 1L << id) != 0;
    }

    /** Returns whether it is new. */
    boolean add(int id) {
        if (id >>> WORD_SHIFT >= words.length) {
            words = LongArrays.grow(words, (id >>> WORD_SHIFT) + 1);
        }
        int added = (int) (~words[id >>> WORD_SHIFT] >>> id) & 1;
        size += added;
        words[id >>> WORD_SHIFT] |= 1L << id;
        return added != 0;
    }

    /** Returns whether it was there. */
    boolean remove(int id) {
        boolean present = contains(id);
        if (present) {
            words[id >>> WORD_SHIFT] &= ~(1L << id);
            size--;
        }
        return present;
    }

    void clear() {
        Arrays.fill(words, 0);
        size = 0;
    }

    /** Removes, and reports, the ids of these turns that the other set lacks. */
    void retain(IdSet other, long turns, IntConsumer removed) {
        for (int i = 0; i < words.length; i++) {
            for (long rest = words[i] & turns & ~other.word(i); rest != 0; rest &= rest - 1) {
                int id = i * Long.SIZE + Long.numberOfTrailingZeros(rest);
                remove(id);
                removed.accept(id);
            }
        }
    }

    private long word(int index) {
        return index < words.length ? words[index] : 0;
    }
}
