package dev.loam.server.auth;

import java.util.regex.Pattern;

/** What a player may be called. */
public final class Names {
    static final String PLAIN_RULE = "a name is 1 to 32 letters, digits, '_', '.' or '-'";
    static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_.-]{1,32}");

    /** A studio has its own rules for names. Left out here is what could disguise one, or break a line of a log. */
    static final Pattern PRINTABLE =
            Pattern.compile("(?!\\p{Z})[^\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]{1,64}(?<!\\p{Z})");

    private Names() {}

    /** Whether any token could carry this name. */
    public static boolean isPossible(String name) {
        return PRINTABLE.matcher(name).matches();
    }
}
