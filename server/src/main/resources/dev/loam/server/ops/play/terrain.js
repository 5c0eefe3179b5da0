// Keeps a mesh for each chunk and tile, the nearest first, and shows the finest level at each place.

import * as THREE from './lib/three/three.module.min.js';
import {isSolid} from './blocks.js';
import {childOf, cornerOf, keyOf, MAX_LEVEL, parentOf, plus} from './loam/space.js';
import {voxelIndex} from './loam/voxels.js';
import {AIR} from './loam/world.js';

const MISSING = 0xffff;
const JOBS_PER_WORKER = 12;
const OCTANTS = [0, 1, 2, 3, 4, 5, 6, 7];
const SIDES = [[0, 1, 0], [0, -1, 0], [1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1]];
const AROUND = Array.from({length: 27}, (_, i) => [i % 3 - 1, Math.floor(i / 9) - 1, Math.floor(i / 3) % 3 - 1]);
const BOUNDS = new THREE.Sphere(new THREE.Vector3(16, 16, 16), 28);
const FROM_MIDDLE = new THREE.Matrix4().makeTranslation(-16, -16, -16);

/** Caves hold most of a view's triangles, and cannot be seen from farther than this. */
const CAVE_DISTANCE = 100;
const BURIED_ROCK_SHARE = 0.7;

/** What has been unloaded is still drawn until its replacement is meshed, or for this long. */
const LINGER_MILLIS = 3000;

export class Terrain {
  group = new THREE.Group();

  /** Goes up whenever the picture changes. */
  version = 0;

  #world;
  #looks;
  #materials;
  #frame;
  #eyeY;
  #workers = [];

  /** By key: {at, meshes, isRock, ready, busy, shown, distance, matrix}. */
  #pieces = new Map();
  #toMesh = new Set();
  #toMask = new Set();
  #unloadedAt = new Map();

  /** The materials are for solids, and for water. */
  constructor(world, looks, materials, player) {
    [this.#world, this.#looks, this.#materials] = [world, looks, materials];
    this.update(player);
    this.#workers = Array.from({length: Math.max(1, Math.min(4, navigator.hardwareConcurrency - 1))}, () => {
      const worker = {thread: new Worker(new URL('mesher.js', import.meta.url), {type: 'module'}), jobs: []};
      worker.thread.postMessage({looks});
      worker.thread.onmessage = ({data}) => {
        this.#show(worker.jobs.shift(), data);
        this.#feedWorkers();
      };
      return worker;
    });
    world.onChunk = (at, changes) => this.#changed(at, changes);
  }

  get backlog() {
    return this.#workers.reduce((sum, worker) => sum + worker.jobs.length, this.#toMesh.size);
  }

  /** Call before drawing. */
  update({frame, eye}) {
    if (frame !== this.#frame || Math.abs(eye[1] - this.#eyeY) > 16) {
      [this.#frame, this.#eyeY] = [frame, eye[1]];
      for (const piece of this.#pieces.values()) {
        const wasFar = piece.distance > CAVE_DISTANCE;
        this.#place(piece);
        if (wasFar !== piece.distance > CAVE_DISTANCE && this.#isBuried(piece)) this.#refresh(piece);
      }
    }
    this.#feedWorkers();
    const expired = this.backlog === 0 ? Infinity : performance.now() - LINGER_MILLIS;
    this.#unloadedAt.forEach((millis, piece) => millis < expired && this.#remove(piece));
    this.#toMask.forEach(piece => this.#mask(piece));
    this.#toMask.clear();
  }

  dispose() {
    this.#workers.forEach(worker => worker.thread.terminate());
    this.#pieces.forEach(piece => this.#setMeshes(piece, []));
    this.group.removeFromParent();
  }

  #changed(at, changes) {
    const key = keyOf(at);
    const piece = this.#pieces.get(key) ?? this.#place({at, meshes: [], matrix: new THREE.Matrix4()});
    this.#pieces.set(key, piece);
    if (!this.#world.chunks.has(key)) {
      this.#unloadedAt.set(piece, performance.now());
      this.#toMesh.delete(piece);
      return;
    }
    this.#unloadedAt.delete(piece);
    piece.isRock = this.#isMostlyRock(this.#voxels(at));
    const touches = offset => changes.some(change => [change >> 16, change >> 26, change >> 21]
      .every((place, axis) => offset[axis] === 0 || (place & 31) === (offset[axis] > 0 ? 31 : 0)));
    for (const offset of changes ? AROUND.filter(touches) : [[0, 0, 0], ...SIDES]) {
      const near = this.#pieces.get(keyOf(plus(at, ...offset)));
      if (near) this.#refresh(near);
    }
  }

  #refresh(piece) {
    if (this.#unloadedAt.has(piece)) return;
    const isEmpty = [AIR, MISSING].includes(this.#voxels(piece.at));
    if (!piece.busy && (isEmpty || piece.distance > CAVE_DISTANCE && this.#isBuried(piece))) {
      this.#toMesh.delete(piece);
      this.#show(piece, []);
    } else {
      this.#toMesh.add(piece);
    }
  }

  /** By a sample, spread over every row and layer. */
  #isMostlyRock(voxels) {
    const sample = typeof voxels === 'number' ? [voxels] : Array.from({length: 260}, (_, i) => voxels[i * 126 + i % 7]);
    return sample.filter(id => id !== MISSING && isSolid(this.#looks[id])).length > BURIED_ROCK_SHARE * sample.length;
  }

  /** Rock, under rock, with no open ground beside it. A tile that is not all rock may hold a whole valley. */
  #isBuried({at, isRock}) {
    return isRock && SIDES.every((side, i) => {
      const next = plus(at, ...side);
      if (at.level > 0 && [at, next].some(tile => typeof this.#voxels(tile) !== 'number')) return false;
      return this.#pieces.get(keyOf(next))?.isRock ?? i > 0;
    });
  }

  #voxels(at) {
    return this.#world.exists(at) ? this.#world.chunks.get(keyOf(at))?.voxels ?? MISSING : AIR;
  }

  #feedWorkers() {
    for (const {thread, jobs} of this.#workers) {
      while (jobs.length < JOBS_PER_WORKER) {
        let nearest;
        for (const piece of this.#toMesh) {
          if (!piece.busy && !(nearest?.distance <= piece.distance)) nearest = piece;
        }
        if (!nearest) return;
        this.#toMesh.delete(nearest);
        nearest.busy = true;
        jobs.push(nearest);
        const voxels = this.#withBorder(nearest.at);
        thread.postMessage({voxels, isTile: nearest.at.level > 0}, [voxels.buffer]);
      }
    }
  }

  /** 34 voxels on a side. */
  #withBorder(at) {
    const all = new Uint16Array(34 ** 3);
    for (const offset of AROUND) {
      const voxels = this.#voxels(plus(at, ...offset));
      const [[x0, x1], [y0, y1], [z0, z1]] = offset.map(side => [[-1, 0], [0, 32], [32, 33]][side + 1]);
      for (let y = y0; y < y1; y++) {
        for (let z = z0; z < z1; z++) {
          const [to, from] = [((y + 1) * 34 + z + 1) * 34 + 1, voxelIndex(0, y & 31, z & 31)];
          if (typeof voxels === 'number') all.fill(voxels, to + x0, to + x1);
          else for (let x = x0; x < x1; x++) all[to + x] = voxels[from + (x & 31)];
        }
      }
    }
    return all;
  }

  #show(piece, parts) {
    piece.busy = false;
    if (this.#pieces.get(keyOf(piece.at)) !== piece) return;
    this.#setMeshes(piece, parts.flatMap(({bytes, ends}, part) => {
      if (bytes.length === 0) return [];
      const vertices = new THREE.InterleavedBuffer(bytes, 8);
      const geometry = new THREE.BufferGeometry()
        .setAttribute('corner', new THREE.InterleavedBufferAttribute(vertices, 4, 0))
        .setAttribute('paint', new THREE.InterleavedBufferAttribute(vertices, 4, 4))
        .setIndex(new THREE.BufferAttribute(new (ends[7] < 16384 ? Uint16Array : Uint32Array)(6 * ends[7]), 1));
      geometry.boundingSphere = BOUNDS;
      const mesh = new THREE.Mesh(geometry, this.#materials[part]);
      mesh.layers.set(part);
      return Object.assign(mesh, {matrixAutoUpdate: false, matrixWorldAutoUpdate: false, matrixWorld: piece.matrix, ends});
    }));
    piece.shown = undefined;
    this.#mask(piece);
    if (!piece.ready) this.#remaskAncestors(piece.at);
    piece.ready = true;
  }

  #remove(piece) {
    this.#setMeshes(piece, []);
    this.#pieces.delete(keyOf(piece.at));
    this.#unloadedAt.delete(piece);
    this.#remaskAncestors(piece.at);
  }

  #setMeshes(piece, meshes) {
    if (piece.meshes.length + meshes.length > 0) this.version++;
    piece.meshes.forEach(mesh => mesh.removeFromParent().geometry.dispose());
    piece.meshes = meshes;
    meshes.forEach(mesh => this.group.add(mesh));
  }

  #remaskAncestors(at) {
    for (let tile = parentOf(at); tile.level <= MAX_LEVEL; tile = parentOf(tile)) {
      const piece = this.#pieces.get(keyOf(tile));
      if (piece) this.#toMask.add(piece);
    }
  }

  /** Lists the triangles of those octants that no finer level draws. */
  #mask(piece) {
    if (piece.meshes.length === 0) return;
    const shown = OCTANTS.filter(octant => piece.at.level === 0 || !this.#isDrawn(childOf(piece.at, octant)));
    if (piece.shown === shown.join()) return;
    piece.shown = shown.join();
    for (const {geometry, ends} of piece.meshes) {
      let count = 0;
      for (const octant of shown) {
        for (let vertex = 4 * (ends[octant - 1] ?? 0); vertex < 4 * ends[octant]; vertex += 4, count += 6) {
          geometry.index.array.set([vertex, vertex + 1, vertex + 2, vertex, vertex + 2, vertex + 3], count);
        }
      }
      geometry.index.needsUpdate = true;
      geometry.setDrawRange(0, count);
    }
    this.version++;
  }

  #isDrawn(at) {
    return !this.#world.exists(at) || this.#pieces.get(keyOf(at))?.ready
      || at.level > 0 && OCTANTS.every(octant => this.#isDrawn(childOf(at, octant)));
  }

  #place(piece) {
    const [corner, scale] = [cornerOf(piece.at), 2 ** piece.at.level];
    const {x, z, yaw} = this.#frame.locate(corner, 16 * scale, 16 * scale) ?? {x: 1e9, z: 1e9, yaw: 0};
    const y = Number(corner.y) + 16 * scale;
    piece.distance = Math.hypot(x - 16, y - this.#eyeY, z - 16);
    piece.matrix.makeRotationY(-yaw).scale({x: scale, y: scale, z: scale}).setPosition(x, y, z).multiply(FROM_MIDDLE);
    return piece;
  }
}
