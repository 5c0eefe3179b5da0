// The voxel codec: a palette and runs, inside one zstd frame.

import {BinaryReader} from '../lib/protobuf/wire/binary-encoding.js';
import {ZSTDDecoder} from '../lib/three/zstddec.module.js';

export const VOLUME = 32 ** 3;
const MAX_CONTENT_BYTES = 3 * (3 * VOLUME + 2);

/** How far back operations 0 and 1 copy from: a row, and a layer. */
const BACK = [32, 1024];

const zstd = new ZSTDDecoder();
await zstd.init();

export const voxelIndex = (x, y, z) => (y * 32 + z) * 32 + x;

/** The 32,768 block ids that Voxels.encoded stands for. Throws if the bytes are not a chunk. */
export function decodeVoxels(encoded) {
  const reader = new BinaryReader(zstd.decode(encoded, MAX_CONTENT_BYTES));
  const next = max => {
    const value = reader.uint32();
    check(value <= max);
    return value;
  };
  const palette = Array.from({length: next(VOLUME)}, () => next(0xffff));
  const operations = Array.from({length: next(VOLUME)}, () => next(palette.length + 1));
  const voxels = new Uint16Array(VOLUME);
  let at = 0;
  for (const operation of operations) {
    const end = at + 1 + next(VOLUME - at - 1);
    if (operation < BACK.length) {
      const back = BACK[operation];
      check(at >= back);
      for (; at < end; at++) voxels[at] = voxels[at - back];
    } else {
      voxels.fill(palette[operation - BACK.length], at, end);
      at = end;
    }
  }
  check(at === VOLUME && reader.pos === reader.len);
  return voxels;
}

function check(condition) {
  if (!condition) throw new Error("a chunk's voxels are malformed");
}
