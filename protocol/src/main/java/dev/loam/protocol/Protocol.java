package dev.loam.protocol;

/** The numbers that the protocol fixes. */
public final class Protocol {
    public static final int VERSION = 1;
    public static final String DEFAULT_WORLD = "main";
    public static final int TICKS_PER_SECOND = 20;

    /** The coarsest level of far terrain. */
    public static final int MAX_LEVEL = 4;

    public static final int MAX_LOGIN_BYTES = 4 << 10;
    public static final int MAX_CLIENT_MESSAGE_BYTES = 256 << 10;
    public static final int MAX_SERVER_MESSAGE_BYTES = 8 << 20;
    public static final int MAX_CHANGES_PER_EDIT = 4096;
    public static final int MAX_CHUNKS_PER_OFFER = 256;
    public static final int MAX_UNANSWERED_OFFERS = 64;

    private Protocol() {}
}
