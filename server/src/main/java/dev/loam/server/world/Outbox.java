package dev.loam.server.world;

import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.ServerMessage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Gathers a step's news, so that each audience is woken once and flushes each socket once. */
final class Outbox {
    private final List<? extends Audience> audiences;
    private final Map<Audience, List<Runnable>> news = new LinkedHashMap<>();

    Outbox(List<? extends Audience> audiences) {
        this.audiences = audiences;
    }

    void send(Client client, ServerMessage.Builder message) {
        ServerMessage built = message.build();
        tell(client, () -> client.send(built));
    }

    void disconnect(Client client, Disconnect.Reason reason, String detail) {
        tell(client, () -> client.disconnect(reason, detail));
    }

    /** Runs a call to the client on its own thread. */
    void tell(Client client, Runnable call) {
        newsFor(client.audience()).add(call);
    }

    void tellAll(Consumer<Audience> call) {
        for (Audience audience : audiences) {
            newsFor(audience).add(() -> call.accept(audience));
        }
    }

    void flush() {
        news.forEach(Audience::deliver);
        news.clear();
    }

    private List<Runnable> newsFor(Audience audience) {
        return news.computeIfAbsent(audience, key -> new ArrayList<>());
    }
}
