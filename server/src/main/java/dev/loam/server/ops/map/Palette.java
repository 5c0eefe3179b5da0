package dev.loam.server.ops.map;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** A colour for each block of a world, as 0xRRGGBB. A world knows its blocks by name alone, so it goes by the name. */
final class Palette {
    static final int CLEAR = 0;
    static final int WATER = 0x2A62A8;
    static final int DAMAGED = 0xFF00FF;

    private record Rule(Pattern words, int colour) {
        Rule(String words, int colour) {
            this(Pattern.compile(words), colour);
        }
    }

    /** The first that matches wins, so "dirt with grass" is green and "birch log" is wood. */
    private static final List<Rule> RULES = List.of(
            new Rule("\\bair$|\\bbarrier\\b|butterfly|firefly", CLEAR),
            new Rule("\\bwater\\b", WATER),
            new Rule("lava|magma|\\bfire\\b", 0xE8621C),
            new Rule("\\b(red|rose)\\b", 0xB8402F),
            new Rule("\\borange\\b", 0xDD8530),
            new Rule("\\b(yellow|gold)\\b", 0xE2C245),
            new Rule("\\b(blue|cyan)\\b", 0x4182C4),
            new Rule("\\b(purple|violet|magenta|pink)\\b", 0xB066B4),
            new Rule("\\b(black|coal|obsidian|basalt)\\b", 0x37363B),
            new Rule("snow|\\bwhite\\b", 0xEDF1F5),
            new Rule("\\bice\\b|glass", 0xB4D8EE),
            new Rule("(pine|spruce).*leaves|needles", 0x2A5A40),
            new Rule("(birch|aspen).*leaves", 0x6B9A3E),
            new Rule("leaves|leaf|cactus", 0x37752F),
            new Rule("dry.*grass", 0xB0A558),
            new Rule("grass|fern|moss|litter|lily|vine|papyrus|flower|\\b(green|lime)\\b", 0x74A64C),
            new Rule("\\blog\\b|tree|wood|plank|stem|chest|fence|door", 0x8C6A40),
            new Rule("sand", 0xDFCF98),
            new Rule("dirt|mud|soil|\\bbrown\\b", 0x85603F),
            new Rule("granite|brick|terracotta|copper", 0xA0705F),
            new Rule("gravel|clay", 0x99948C),
            new Rule("stone|rock|cobble|slate|iron|\\b(ore|gr[ae]y)\\b", 0x85868A));

    private final int[] colours;

    Palette(List<String> blockNames) {
        colours = blockNames.stream().mapToInt(Palette::colourOf).toArray();
    }

    int colour(int block) {
        return block < colours.length ? colours[block] : DAMAGED;
    }

    /** A name that no rule knows gets a muted colour of its own, the same on every server. */
    static int colourOf(String name) {
        String words =
                name.substring(name.indexOf(':') + 1).toLowerCase(Locale.ROOT).replaceAll("[^a-z]+", " ");
        for (Rule rule : RULES) {
            if (rule.words.matcher(words).find()) {
                return rule.colour;
            }
        }
        return 0x606060 + (HashCommon.murmurHash3(name.hashCode()) & 0x5F5F5F);
    }
}
