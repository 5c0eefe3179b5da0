package dev.loam.server.stream;

import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.world.Arrival;
import dev.loam.server.world.Audience;
import dev.loam.server.world.Client;
import dev.loam.server.world.Destination;
import dev.loam.server.world.Holding;
import dev.loam.server.world.Neighbourhood;
import dev.loam.server.world.Page;
import dev.loam.server.world.SharedFrame;
import java.util.List;

/** A player who is there only to be seen. What the world tells them is thrown away, so thousands are cheap. */
final class Extra implements Client {
    private static final Audience NOBODY = new Audience() {
        @Override
        public void deliver(List<Runnable> news) {}

        @Override
        public void chunksLoaded(Page page) {}

        @Override
        public void chunkChanged(Page page, int slot, byte[] deltaFrame) {}

        @Override
        public void tileChanged(Page page, int slot) {}
    };

    @Override
    public Audience audience() {
        return NOBODY;
    }

    @Override
    public void send(ServerMessage message) {}

    @Override
    public void share(List<SharedFrame> frames) {}

    @Override
    public void viewMoved(Holding near, List<Holding> rings) {}

    @Override
    public int horizon() {
        return 0;
    }

    @Override
    public void crowdMoved(Neighbourhood neighbourhood, int self) {}

    @Override
    public void sentAway(Destination destination, Arrival arrival) {}

    @Override
    public void disconnect(Disconnect.Reason reason, String detail) {}
}
