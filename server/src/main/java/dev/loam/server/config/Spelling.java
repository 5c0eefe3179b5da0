package dev.loam.server.config;

import java.util.Collection;
import java.util.Comparator;

/** Guesses which key a mistyped one was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** A key that lacks only its section is as near as can be. */
    public static String nearest(String typed, Collection<String> valid) {
        return valid.stream()
                .min(Comparator.comparing((String key) -> !key.endsWith("." + typed))
                        .thenComparingInt(key -> edits(typed, key)))
                .orElseThrow();
    }

    /** The Levenshtein distance. */
    private static int edits(String a, String b) {
        int[] row = new int[b.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 0; i < a.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (a.charAt(i) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
