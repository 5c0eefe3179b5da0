package dev.loam.bench.minestom;

import dev.loam.bench.rig.Piece;
import dev.loam.bench.rig.Section;
import dev.loam.bench.rig.Terrain;
import it.unimi.dsi.fastutil.HashCommon;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import net.minestom.server.instance.palette.Palette;

/** A chunk packet as it came. Only its first bytes are inflated until it is counted. */
final class Column implements Piece {
    private static final int ADDRESS_BYTES = 1 + 2 * Integer.BYTES;

    private final byte[] bytes;
    private final int inflatedLength;
    private final int x;
    private final int z;

    /** An {@code inflatedLength} of 0 means that the bytes are not compressed. */
    Column(byte[] bytes, int inflatedLength, int x, int z) {
        this.bytes = bytes;
        this.inflatedLength = inflatedLength;
        this.x = x;
        this.z = z;
    }

    /** A {@code Long} hashes to x ^ z, which collides all over a square, unless it is mixed first. */
    static long key(long x, long z) {
        return HashCommon.mix(x << Integer.SIZE ^ (z & 0xFFFFFFFFL));
    }

    @Override
    public Long place() {
        return key(x, z);
    }

    @Override
    public List<Section> sections() {
        ByteBuffer packet = ByteBuffer.wrap(bytes);
        if (inflatedLength > 0) {
            packet = Packets.inflate(packet, inflatedLength);
        }
        packet.position(ADDRESS_BYTES);
        for (int heightmaps = Packets.varint(packet); heightmaps > 0; heightmaps--) {
            Packets.varint(packet);
            skip(packet, Packets.varint(packet) * Long.BYTES);
        }
        Packets.varint(packet);
        List<Section> sections = new ArrayList<>();
        for (int y = Terrain.MIN_Y; y < Terrain.MAX_Y; y += Section.SIZE) {
            sections.add(new Section(x, y / Section.SIZE, z, packet.getShort()));
            skip(packet, Short.BYTES); // The count of fluids.
            skipPalette(packet, Section.VOLUME, Palette.BLOCK_PALETTE_MAX_BITS);
            skipPalette(packet, 4 * 4 * 4, Palette.BIOME_PALETTE_MAX_BITS);
        }
        return sections;
    }

    private static void skipPalette(ByteBuffer packet, int entries, int maxIndexBits) {
        int bits = packet.get();
        if (bits == 0) {
            Packets.varint(packet);
            return;
        }
        for (int values = bits <= maxIndexBits ? Packets.varint(packet) : 0; values > 0; values--) {
            Packets.varint(packet);
        }
        skip(packet, Math.ceilDiv(entries, Long.SIZE / bits) * Long.BYTES);
    }

    private static void skip(ByteBuffer packet, int bytes) {
        packet.position(packet.position() + bytes);
    }
}
