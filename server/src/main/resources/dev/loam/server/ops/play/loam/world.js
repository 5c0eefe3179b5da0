// What the server has told a client of one world: its chunks and tiles, and who is near.

import {chunkOf, chunksOf, keyOf, statesOf} from './space.js';
import {decodeVoxels, VOLUME, voxelIndex} from './voxels.js';

export const AIR = 0;

export class World {
  /** By keyOf: {at, revision, voxels}. The voxels are an array, one block id for all, or null if unavailable. */
  chunks = new Map();

  /** Players and entities, by id: {name, entity, pose}. */
  others = new Map();

  /** Hears of each chunk that comes or goes, and of each Delta, with its changes. */
  onChunk = () => {};

  /** The info is a WorldInfo. */
  constructor(info) {
    this.info = info;
  }

  /** The id of the block at an address, or undefined if its chunk is not here. */
  block(at) {
    if (!this.exists(chunkOf(at))) return AIR;
    const voxels = this.chunks.get(keyOf(chunkOf(at)))?.voxels ?? undefined;
    return typeof voxels === 'object' ? voxels[voxelIndex(...[at.x, at.y, at.z].map(n => Number(n & 31n)))] : voxels;
  }

  /** Whether any of a chunk or a tile is within the world's heights. */
  exists({level, y}) {
    return y >= this.info.minY >> 5 + level && y <= this.info.maxY >> 5 + level;
  }

  /** Takes any message, and skips those that are not about the world. */
  apply(kind, message) {
    switch (kind) {
      case 'chunk': {
        const {case: form, value} = message.voxels.form;
        return this.#put(message.at, message.revision, form === 'uniform' ? value : decodeVoxels(value), message.changes);
      }
      case 'uniformChunks':
        return [...chunksOf(message.chunks)].forEach(at => this.#put(at, 0n, message.block));
      case 'unavailable':
        return [...chunksOf(message)].forEach(at => this.#put(at, 0n, null));
      case 'unload':
        return [...chunksOf(message)].forEach(at => this.chunks.delete(keyOf(at)) && this.onChunk(at));
      case 'delta':
        return this.#applyDelta(message);
      case 'crowd':
        return this.#applyCrowd(message);
    }
  }

  #put(at, revision, voxels, changes = []) {
    const chunk = {at, revision, voxels};
    change(chunk, changes);
    this.chunks.set(keyOf(at), chunk);
    this.onChunk(at);
  }

  #applyDelta({chunk: at, fromRevision, changes, data}) {
    const chunk = this.chunks.get(keyOf(at));
    if (!chunk || fromRevision > chunk.revision) throw new Error('a Delta does not follow the chunk that is held');
    if (fromRevision < chunk.revision) return;
    change(chunk, changes);
    chunk.revision += BigInt(data.length);
    this.onChunk(at, changes);
  }

  #applyCrowd(crowd) {
    crowd.left.forEach(id => this.others.delete(id));
    crowd.entered.forEach(({id, name, entity}) => this.others.set(id, {name, entity}));
    for (const [id, pose] of statesOf(crowd)) {
      if (this.others.has(id)) this.others.get(id).pose = pose;
    }
  }
}

function change(chunk, changes) {
  if (changes.length > 0 && typeof chunk.voxels === 'number') chunk.voxels = new Uint16Array(VOLUME).fill(chunk.voxels);
  for (const packed of changes) chunk.voxels[packed >>> 16] = packed & 0xffff;
  chunk.revision += BigInt(changes.length);
}
