package dev.loam.sim;

import dev.loam.client.Disconnection;
import dev.loam.protocol.Position;
import java.util.Optional;

/** Stops reading at its Welcome. It goes on walking, which asks for more terrain and shows when the socket is dead. */
final class Staller implements Behaviour {
    private final Route route;
    private final int patienceMillis;
    private int startMillis;
    private boolean resumed;
    private boolean answered;

    Staller(Route route, int patienceMillis) {
        this.route = route;
        this.patienceMillis = patienceMillis;
    }

    @Override
    public Position start() {
        return route.at(0);
    }

    @Override
    public boolean readsSocket() {
        return false;
    }

    @Override
    public void onWelcome(Bot bot) {
        startMillis = bot.stage.millis();
        bot.client().setReading(false);
    }

    @Override
    public void act(Bot bot) {
        bot.move(route.at(bot.stage.millis() - startMillis));
    }

    /** Reads again, to learn whether the server has dropped it. */
    @Override
    public Optional<String> outstanding(Bot bot) {
        if (!resumed) {
            resumed = true;
            int stalledMillis = bot.stage.millis() - startMillis;
            bot.client().setReading(true);
            var unused = bot.client().ping().thenRun(() -> {
                answered = true;
                if (stalledMillis > patienceMillis) {
                    bot.mismatch("it read nothing for " + stalledMillis / 1000 + " s and was not dropped");
                }
            });
        }
        return answered ? Optional.empty() : Optional.of("being either dropped or answered");
    }

    @Override
    public boolean expects(Disconnection why) {
        return switch (why.reason()) {
            case TIMED_OUT, OVERLOADED -> true;
            default -> why.cause() == Disconnection.Cause.NETWORK;
        };
    }
}
