package dev.loam.server.auth;

import dev.loam.protocol.Scope;
import java.util.Set;

/** A player whom the server has accepted, and what they may do. */
public record Identity(String name, Set<Scope> scopes) {
    public Identity {
        scopes = Set.copyOf(scopes);
    }
}
