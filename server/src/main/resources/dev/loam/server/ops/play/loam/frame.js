// Coordinates that are small enough for floats: x and z in blocks from the corner of one chunk, and y as it is. On a
// planet the faces around that chunk's own are laid flat beside it.

import {poseAt} from './space.js';

/** For each face, over its +x, +z, -x and -z sides: the next face, and the quarter turns from +x toward +z. */
const EDGES = [
  [[1, 0], [5, 0], [3, 0], [4, 0]],
  [[2, 0], [5, 1], [0, 0], [4, 3]],
  [[3, 0], [5, 2], [1, 0], [4, 2]],
  [[0, 0], [5, 3], [2, 0], [4, 1]],
  [[1, 1], [0, 0], [3, 3], [2, 2]],
  [[1, 3], [2, 2], [3, 1], [0, 0]],
];
const SIDES = [0, 1, 2, 3];
const QUARTER_TURN = Math.PI / 2;

const turn = (x, z, turns) => [[x, z], [-z, x], [-x, -z], [z, -x]][turns];

export class Frame {
  #half;
  #middle;

  /** A frame for the chunk of a block. The planet is WorldInfo's, if it has one. */
  constructor(planet, {face, x, z}) {
    this.planet = planet;
    this.origin = {face, level: 0, x: x & ~31n, y: 0n, z: z & ~31n};
    this.#half = Number(planet?.faceSize ?? 0) / 2;
    this.#middle = Number(planet?.faceMin ?? 0) + this.#half;
  }

  /** The Pose, with its true address, of a point of this frame. */
  pose(x, y, z, yaw = 0, pitch = 0) {
    if (!this.planet) return poseAt(this.origin, x, y, z, yaw, pitch);
    // A point on an edge goes where the middle of its block goes.
    let [block, point] = [[Math.floor(x) + 0.5, Math.floor(z) + 0.5], [x, z]].map(at => this.#point(this.origin, ...at));
    while (Math.max(Math.abs(block.u), Math.abs(block.v)) > this.#half) {
      const side = Math.abs(block.u) >= Math.abs(block.v) ? (block.u > 0 ? 0 : 2) : (block.v > 0 ? 1 : 3);
      [block, point] = [this.#cross(block, side), this.#cross(point, side)];
    }
    const [blockX, blockZ] = [block.u, block.v].map(n => BigInt(n + this.#middle - 0.5));
    const [dx, dz] = [point.u - block.u, point.v - block.v].map(n => Math.min(n + 0.5, 1 - 2 ** -24));
    const corner = {face: block.face, level: 0, x: blockX, y: 0n, z: blockZ};
    return poseAt(corner, dx, y, dz, yaw + block.turns * QUARTER_TURN, pitch);
  }

  /**
   * Where a point that is some way from a block's corner is in this frame, and how far its yaw is turned: {x, z, yaw}.
   * Undefined on the far side of a planet.
   */
  locate(block, dx, dz) {
    if (block.face === this.origin.face) {
      return {x: Number(block.x - this.origin.x) + dx, z: Number(block.z - this.origin.z) + dz, yaw: 0};
    }
    const point = this.#point(block, dx, dz);
    const here = this.#point(this.origin, 0, 0);
    const next = SIDES.map(side => this.#cross(point, side));
    if (!next.some(way => way.face === here.face)) return undefined;
    return [...next, ...next.flatMap(way => SIDES.map(side => this.#cross(way, side)))]
      .filter(way => way.face === here.face)
      .map(way => ({x: way.u - here.u, z: way.v - here.v, yaw: way.turns * QUARTER_TURN}))
      .reduce((a, b) => Math.hypot(a.x, a.z) <= Math.hypot(b.x, b.z) ? a : b);
  }

  /** Measured from the middle of its face. A planet is small enough for doubles. */
  #point({face, x, z}, dx, dz) {
    return {face, u: Number(x) - this.#middle + dx, v: Number(z) - this.#middle + dz, turns: 0};
  }

  #cross({face, u, v, turns}, side) {
    const [next, more] = EDGES[face][side];
    const [du, dv] = turn(2 * this.#half, 0, side);
    const [nextU, nextV] = turn(u - du, v - dv, more);
    return {face: next, u: nextU, v: nextV, turns: (turns + more) % 4};
  }
}
