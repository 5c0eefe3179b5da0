package dev.loam.server.embed.cluster;

import dev.loam.protocol.admin.Json;
import dev.loam.protocol.v1.Servers;
import dev.loam.server.storage.postgres.Heartbeat;
import dev.loam.server.storage.postgres.Lease;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cluster as one survey found it. Immutable.
 *
 * @param players in each world, as last reported by whoever ran it
 * @param origins of the pages of all servers seen so far, since a page outlives the server that it came from
 */
record Roster(
        SortedMap<UUID, Server> servers,
        SortedMap<String, Lease> leases,
        Map<String, Integer> players,
        Set<String> worldNames,
        Set<String> origins) {
    static final Roster EMPTY = new Roster(new TreeMap<>(), new TreeMap<>(), Map.of(), Set.of(), Set.of());

    private static final int MAX_OTHERS = 8;

    record Server(UUID id, Profile profile, long beatAtMillis, long percentSilent) {
        /** One that has missed two beats is given neither worlds nor players, since it may be dead. */
        boolean isResponsive() {
            return percentSilent < 50;
        }

        boolean isExpired() {
            return percentSilent >= 100;
        }
    }

    Roster after(Heartbeat.Survey survey) {
        SortedMap<UUID, Server> listed = new TreeMap<>();
        SortedMap<String, Lease> held = new TreeMap<>();
        Map<String, Integer> counts = new HashMap<>(players);
        Set<String> names = new TreeSet<>();
        Set<String> pages = new HashSet<>(origins);
        for (Heartbeat.Member member : survey.members()) {
            Profile profile = Json.read(member.profile(), Profile.class);
            listed.put(member.id(), new Server(member.id(), profile, member.beatAtMillis(), member.percentSilent()));
            counts.putAll(profile.running());
            names.addAll(profile.serves());
            pages.add(profile.address().origin());
        }
        survey.leases().forEach(lease -> held.put(lease.world(), lease));
        // A world whose only server is restarting is still a world, and its players wait for it.
        names.addAll(held.keySet());
        return new Roster(listed, held, counts, names, pages);
    }

    /** As it will be once a lease has moved. For planning alone. */
    Roster with(Lease moved) {
        SortedMap<String, Lease> changed = new TreeMap<>(leases);
        changed.put(moved.world(), moved);
        return new Roster(servers, changed, players, worldNames, origins);
    }

    /** Null if the lease is free, or its holder has been struck off. */
    @Nullable
    Server holderOf(String world) {
        Lease lease = leases.get(world);
        return lease == null || lease.holder() == null ? null : servers.get(lease.holder());
    }

    boolean isRunning(String world) {
        Server holder = holderOf(world);
        return holder != null && holder.profile.running().containsKey(world);
    }

    List<String> worldsOf(UUID server) {
        return leases.values().stream()
                .filter(lease -> server.equals(lease.holder()))
                .map(Lease::world)
                .toList();
    }

    /** The next few round a ring, so that the players of a dead server do not all try the same one. */
    Servers othersThan(UUID self) {
        return Servers.newBuilder()
                .addAllOthers(Stream.concat(
                                servers.tailMap(self).values().stream(), servers.headMap(self).values().stream())
                        .filter(server -> !server.id.equals(self) && server.profile.stance() != Profile.Stance.COMMAND)
                        .limit(MAX_OTHERS)
                        .map(server -> server.profile.address().toWire())
                        .toList())
                .build();
    }
}
