package dev.loam.server.world;

import dev.loam.server.config.WorldConfig;

/** How far players see each other, and how far they see entities. */
public record Sight(WorldConfig.Visibility players, WorldConfig.Visibility entities) {
    public WorldConfig.Visibility to(boolean entity) {
        return entity ? entities : players;
    }

    /** Nothing is seen beyond this. */
    public int range() {
        return Math.max(players.leaveDistance(), entities.leaveDistance());
    }

    /** Whether all that is within {@link #range} stays in sight. */
    public boolean isEven() {
        return players.leaveDistance() == entities.leaveDistance();
    }
}
