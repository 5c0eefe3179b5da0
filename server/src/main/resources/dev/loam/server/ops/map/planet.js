// A planet is shown as one face, with its four neighbours folded out flat beside it. Places on that sheet are in the
// middle face's coordinates, run on past its edges. On a flat world every place is its own true address.

/** `planet` is as the status gives it, and `folds` lead from each face to its neighbours. */
export const sheet = {face: 0, planet: null, folds: []};

/** A square of the grid, after quarter turns from +x toward +z. */
const turned = ({x, z}, turns) => turns === 0 ? {x, z} : turned({x: -1n - z, z: x}, turns - 1);

function isOnFace({x, z}, blocks) {
  const first = BigInt(sheet.planet.face_min) / blocks;
  const end = first + BigInt(sheet.planet.face_size) / blocks;
  return x >= first && x < end && z >= first && z < end;
}

/** The true address of a square of the sheet that is this many blocks wide, or null where there is no land. */
export function addressOf(square, width) {
  const blocks = BigInt(width);
  if (!sheet.planet) return square;
  if (isOnFace(square, blocks)) return {...square, face: sheet.face};
  return sheet.folds[sheet.face].map(({face, turns, shift_x, shift_z}) => {
    const {x, z} = turned(square, turns);
    return {x: x + BigInt(shift_x) / blocks, z: z + BigInt(shift_z) / blocks, face};
  }).find(address => isOnFace(address, blocks)) ?? null;
}

/** Where a block is on the sheet, or null if it is on the far side. */
export function onSheet({face, x, z}) {
  if (face === undefined || face === sheet.face) return {x, z};
  const fold = sheet.folds[sheet.face].find(fold => fold.face === face);
  if (!fold) return null;
  return turned({x: BigInt(x) - BigInt(fold.shift_x), z: BigInt(z) - BigInt(fold.shift_z)}, (4 - fold.turns) % 4);
}

export const onFace = ({face}) => face === undefined ? '' : ` on face ${face}`;
