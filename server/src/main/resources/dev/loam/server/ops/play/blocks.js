// How blocks look. A world knows its blocks by name alone, so this goes by the name.

/** The shaders know these numbers too. */
export const Kind = {AIR: 0, WATER: 1, PLAIN: 2, GRASS: 3, LEAVES: 4, WOOD: 5, ORE: 6, GLOWING: 7, SMOOTH: 8};

/** The first that matches wins. */
const LOOKS = [
  [/^air$/, 0x000000, Kind.AIR],
  [/^water(_|$)/, 0x2f7fc1, Kind.WATER],
  [/lamp_on|lava/, 0xffe08a, Kind.GLOWING],
  [/_on$/, 0xff5a3c, Kind.GLOWING],
  [/wire|clock/, 0x8c2a22, Kind.SMOOTH],
  [/lamp/, 0x9c8452, Kind.SMOOTH],
  [/gold/, 0xf2c83c, Kind.ORE],
  [/iron/, 0xd2a184, Kind.ORE],
  [/coal/, 0x45454b, Kind.ORE],
  [/snow/, 0xf4f7fb, Kind.SMOOTH],
  [/pine.*leaves/, 0x356b48, Kind.LEAVES],
  [/birch.*leaves/, 0x8aab42, Kind.LEAVES],
  [/leaves|cactus/, 0x478a35, Kind.LEAVES],
  [/grass/, 0x74a24c, Kind.GRASS],
  [/birch/, 0xddd8c8, Kind.WOOD],
  [/log|tree|wood|plank|chest/, 0x7a5836, Kind.WOOD],
  [/sandstone/, 0xd2b67c, Kind.PLAIN],
  [/sand/, 0xe4d3a0, Kind.SMOOTH],
  [/dirt/, 0x8a6644, Kind.PLAIN],
  [/granite/, 0xa27d6c, Kind.PLAIN],
  [/gravel/, 0x9b958c, Kind.PLAIN],
  [/stone|rock/, 0x8e8e90, Kind.PLAIN],
];

/** A muted colour that is the same for a name everywhere. */
export function colourOf(name) {
  const hash = [...name].reduce((sum, letter) => Math.imul(sum ^ letter.codePointAt(0), 0x9e3779b1) >>> 3, 7);
  return 0x505050 + (hash & 0x7f7f7f);
}

/** {name, colour, kind, depth}. Water is 8 deep, and the sandbox's flowing water_7 to water_1 are less. */
export function lookOf(name) {
  const plain = name.slice(name.indexOf(':') + 1);
  const [, colour, kind] = LOOKS.find(([words]) => words.test(plain)) ?? [null, colourOf(name), Kind.PLAIN];
  return {name, colour, kind, depth: Number(/^water_([1-7])$/.exec(plain)?.[1] ?? 8)};
}

export const isSolid = look => look.kind > Kind.WATER;
