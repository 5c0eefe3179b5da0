package dev.loam.client;

import com.google.protobuf.ByteString;
import dev.loam.protocol.Position;
import java.util.Map;

/** An entity, as last seen, with the data that the game shares. Its id lasts for as long as the entity does. */
public record SeenEntity(long id, String kind, Position position, Map<String, ByteString> data) {}
