// Addresses: {face, x, y, z, level}, whose coordinates are BigInts. A double is exact only to 2^53, and the world goes
// on to 2^60.

export const MAX_LEVEL = 4;

export const keyOf = at => `${at.level} ${at.face} ${at.x} ${at.y} ${at.z}`;

export const plus = ({face, level, x, y, z}, dx, dy, dz) =>
  ({face, level, x: x + BigInt(dx), y: y + BigInt(dy), z: z + BigInt(dz)});

export const chunkOf = ({face, x, y, z}) => ({face, level: 0, x: x >> 5n, y: y >> 5n, z: z >> 5n});

export const parentOf = ({face, level, x, y, z}) => ({face, level: level + 1, x: x >> 1n, y: y >> 1n, z: z >> 1n});

/** Octants are numbered (y * 2 + z) * 2 + x. */
export const childOf = ({face, level, x, y, z}, octant) =>
  plus({face, level: level - 1, x: x * 2n, y: y * 2n, z: z * 2n}, octant & 1, octant >> 2, octant >> 1 & 1);

/** The first block of a chunk or a tile. */
export function cornerOf({face, level, x, y, z}) {
  const shift = BigInt(5 + level);
  return {face, level: 0, x: x << shift, y: y << shift, z: z << shift};
}

/** The addresses in a ChunkSet. */
export function* chunksOf({page, slots}) {
  const first = {face: page.face, level: page.level, x: page.x * 4n, y: page.y * 4n, z: page.z * 4n};
  for (let slot = 0; slot < 64; slot++) {
    if (slots >> BigInt(slot) & 1n) yield plus(first, slot & 3, slot >> 4, slot >> 2 & 3);
  }
}

/** Each state in a Crowd, as [id, pose]. */
export function* statesOf({anchor, states}) {
  const view = new DataView(states.buffer, states.byteOffset, states.byteLength);
  for (let at = 0; at < states.length; at += 16) {
    const angle = offset => view.getInt16(at + offset, true) * 2 * Math.PI / 65536;
    const place = view.getBigUint64(at + 8, true);
    const [x, y, z] = [anchor.x, anchor.y, anchor.z]
      .map((near, axis) => Number(BigInt.asIntN(21, (place >> BigInt(21 * axis)) - near * 1024n)) / 1024);
    yield [view.getUint32(at, true), poseAt(anchor, x, y, z, angle(4), angle(6))];
  }
}

/** The Pose that is some way from a block's corner. */
export function poseAt(block, x, y, z, yaw, pitch) {
  // A fraction is sent as a 32-bit float, which would round 0.99999999 up to an illegal 1.
  const [fractionX, fractionY, fractionZ] = [x, y, z].map(n => Math.min(n - Math.floor(n), 1 - 2 ** -24));
  return {block: plus(block, Math.floor(x), Math.floor(y), Math.floor(z)), fractionX, fractionY, fractionZ, yaw, pitch};
}
