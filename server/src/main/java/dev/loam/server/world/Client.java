package dev.loam.server.world;

import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.ServerMessage;
import java.util.List;

/** One connected player, as the world speaks to them. All but the first two run on that audience's thread. */
public interface Client {
    Audience audience();

    /** How far it has last asked to see, in blocks: unsigned, and 0 for no far terrain. */
    int horizon();

    void send(ServerMessage message);

    void share(List<SharedFrame> frames);

    /** The rings are those of far terrain, from level 1 up. */
    void viewMoved(Holding near, List<Holding> rings);

    /** The players round about, among whom this one is {@code self}. */
    void crowdMoved(Neighbourhood neighbourhood, int self);

    /** The player has been taken out of this world, to go to another. No more will come of its chunks or players. */
    void sentAway(Destination destination, Arrival arrival);

    void disconnect(Disconnect.Reason reason, String detail);
}
