package dev.loam.bench.cases;

/**
 * How much each case does. Measured work is a fixed amount at fixed places, so that it is the same for both servers.
 *
 * @param warmUpSeconds the time for which moving bots warm a server up, and the most that joining bots get
 * @param windowSeconds the time for which moving bots are measured
 * @param tileCopies enough for the stored world to hold the waves of {@code disk} and of its warm-up
 */
public record Effort(
        int warmUpSeconds,
        int windowSeconds,
        int coldWaves,
        int warmWaves,
        int diskWaves,
        int tileCopies,
        int singleJoins) {
    public static final Effort FULL = new Effort(30, 20, 10, 20, 10, 9, 15);
    public static final Effort QUICK = new Effort(12, 8, 4, 8, 5, 7, 7);

    public Effort warmingUpFor(int seconds) {
        return new Effort(seconds, windowSeconds, coldWaves, warmWaves, diskWaves, tileCopies, singleJoins);
    }
}
