// A worker that turns a chunk into quads, merging the neighbours that look alike.
//
// A vertex is 8 bytes: x, y, z, face | wet << 3 | kind << 4, then red, green, blue and a shade. The shade of a solid is
// how open its corner is, 0 to 3; that of water is how many ninths of a block the vertex sinks. Faces are +x, -x, +y,
// -y, +z, -z.

import {Kind} from './blocks.js';

/** The voxels come with a border of their neighbours', in which this stands for those that are not held. */
const MISSING = 0xffff;
const STRIDES = [1, 34 * 34, 34];
const UP = STRIDES[1];
const TOP = 2;

const OCTANT = 16;
const CORNERS = [[0, 0], [1, 0], [1, 1], [0, 1]];

/** What a face looks like is one number: its block, its four shades from bit 16, and these. */
const WET = 1 << 24;
const SKIRT = 1 << 25;

const kinds = new Uint8Array(MISSING + 1);
const faces = new Int32Array(OCTANT * OCTANT);
let looks;

onmessage = ({data}) => {
  if (data.looks) {
    looks = data.looks;
    kinds.fill(Kind.AIR).set(looks.map(look => look.kind));
    return;
  }
  const [solid, water] = [{bytes: [], ends: []}, {bytes: [], ends: []}];
  for (let octant = 0; octant < 8; octant++) {
    const start = [octant & 1, octant >> 2, octant >> 1 & 1].map(half => half * OCTANT);
    for (let face = 0; face < 6; face++) meshSide(data.voxels, data.isTile, start, face, solid.bytes, water.bytes);
    for (const {bytes, ends} of [solid, water]) ends.push(bytes.length / 32);
  }
  const parts = [solid, water].map(({bytes, ends}) => ({bytes: new Uint8Array(bytes), ends}));
  postMessage(parts, parts.map(part => part.bytes.buffer));
};

/** The faces of one octant that look one way, a slice at a time. */
function meshSide(voxels, isTile, start, face, solid, water) {
  const axis = face >> 1;
  const [uAxis, vAxis] = face & 1 ? [(axis + 2) % 3, (axis + 1) % 3] : [(axis + 1) % 3, (axis + 2) % 3];
  const [du, dv, out] = [STRIDES[uAxis], STRIDES[vAxis], STRIDES[axis] * (face & 1 ? -1 : 1)];
  const first = start.reduce((sum, at, i) => sum + (at + 1) * STRIDES[i], 0);
  for (let slice = 0; slice < OCTANT; slice++) {
    // A finer level may take the place of what is beside a tile's octant, so it is closed all round.
    const skirt = isTile && slice === (face & 1 ? 0 : OCTANT - 1);
    let any = 0;
    for (let cell = 0; cell < faces.length; cell++) {
      const at = first + slice * STRIDES[axis] + (cell & 15) * du + (cell >> 4) * dv;
      const kind = kinds[voxels[at]];
      if (kind === Kind.AIR) faces[cell] = 0;
      else if (kind === Kind.WATER) faces[cell] = waterFace(voxels, at, out);
      else if (kinds[voxels[at + out]] > Kind.WATER) faces[cell] = skirt ? skirtFace(voxels, at) : 0;
      else faces[cell] = solidFace(voxels, at, out, du, dv);
      any |= faces[cell];
    }
    if (!any) continue;
    merge((look, u, v, width, height) => {
      const corners = CORNERS.map(([right, up]) => {
        const corner = [...start];
        corner[axis] += slice + 1 - (face & 1);
        corner[uAxis] += u + right * width;
        corner[vAxis] += v + up * height;
        return corner;
      });
      addQuad(kinds[look & 0xffff] === Kind.WATER ? water : solid, look, face, corners);
    });
  }
}

function solidFace(voxels, at, out, du, dv) {
  const front = at + out;
  const blocks = offset => kinds[voxels[front + offset]] > Kind.WATER ? 1 : 0;
  let look = voxels[at] | wetness(voxels, voxels[front] === MISSING ? at : front);
  for (let i = 0; i < 4; i++) {
    const u = CORNERS[i][0] ? du : -du;
    const v = CORNERS[i][1] ? dv : -dv;
    const sides = blocks(u) + blocks(v);
    look |= (sides === 2 ? 0 : 3 - sides - blocks(u + v)) << 16 + 2 * i;
  }
  return look;
}

const skirtFace = (voxels, at) => voxels[at] | 0xff0000 | SKIRT | wetness(voxels, at);

/** WET if the first voxel from here up that is not solid is water. */
function wetness(voxels, at) {
  while (at + UP < voxels.length && kinds[voxels[at]] > Kind.WATER) at += UP;
  return kinds[voxels[at]] === Kind.WATER ? WET : 0;
}

function waterFace(voxels, at, out) {
  const next = voxels[at + out];
  const sunk = place => kinds[voxels[place + UP]] === Kind.WATER ? 0 : 9 - looks[voxels[place]].depth;
  const shows = out === UP ? kinds[next] !== Kind.WATER
    : kinds[next] === Kind.WATER ? out !== -UP && sunk(at + out) > sunk(at)
    : kinds[next] === Kind.AIR && next !== MISSING;
  return shows ? voxels[at] | sunk(at) << 16 : 0;
}

/** Covers the slice's faces with rectangles, each as wide and then as high as it can be. */
function merge(onRectangle) {
  for (let cell = 0; cell < faces.length; cell++) {
    const look = faces[cell];
    if (look === 0) continue;
    const [u, v] = [cell & 15, cell >> 4];
    const run = (from, most) => {
      let length = 0;
      while (length < most && faces[from + length] === look) length++;
      return length;
    };
    const width = run(cell, OCTANT - u);
    let height = 0;
    for (let row = cell; v + height < OCTANT && run(row, width) === width; row += OCTANT, height++) {
      faces.fill(0, row, row + width);
    }
    onRectangle(look, u, v, width, height);
  }
}

function addQuad(bytes, look, face, corners) {
  const {colour, kind} = looks[look & 0xffff];
  const top = face === TOP + 1 ? Infinity : Math.max(...corners.map(corner => corner[1]));
  const shades = corners.map(([, y], i) => kind === Kind.WATER ? (y === top ? look >> 16 : 0) : look >> 16 + 2 * i & 3);
  // Shade spreads along the diagonal that splits the quad, so that is the lighter one.
  const first = shades[0] + shades[2] < shades[1] + shades[3] ? 1 : 0;
  // A skirt is lit as the ground is, since it shows only through cracks in that.
  const style = (look & SKIRT ? TOP : face) | (look & WET ? 8 : 0) | kind << 4;
  for (let i = first; i < first + 4; i++) {
    bytes.push(...corners[i % 4], style, colour >> 16, colour >> 8 & 255, colour & 255, shades[i % 4]);
  }
}
