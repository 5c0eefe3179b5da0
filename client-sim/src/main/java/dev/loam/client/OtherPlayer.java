package dev.loam.client;

import dev.loam.protocol.Position;

/** Another player, as last seen. The name is that player's text: show it as text. */
public record OtherPlayer(int id, String name, Position position) {}
