// Other players, with their names, and entities.

import * as THREE from './lib/three/three.module.min.js';
import {colourOf} from './blocks.js';

const BOX = new THREE.BoxGeometry();
const [SKIN, DARK] = [0xe0b088, 0x2c3444].map(color => new THREE.MeshLambertMaterial({color}));
const NAME_DISTANCE = 64;

/** Boxes of a figure that faces +x: size, middle, and a material unless it is the figure's own colour. */
const PLAYER = [
  [[0.3, 0.66, 0.5], [0, 1.03, 0]],
  [[0.42, 0.42, 0.42], [0, 1.58, 0], SKIN],
  [[0.46, 0.12, 0.46], [-0.01, 1.77, 0], DARK],
  ...[-1, 1].flatMap(side => [
    [[0.22, 0.62, 0.16], [0, 1.04, 0.34 * side]],
    [[0.26, 0.7, 0.22], [0, 0.35, 0.13 * side], DARK],
    [[0.02, 0.08, 0.07], [0.21, 1.6, 0.1 * side], DARK],
  ]),
];
const ENTITY = [
  [[0.8, 0.5, 0.55], [0, 0.5, 0]],
  [[0.34, 0.34, 0.34], [0.5, 0.72, 0], SKIN],
  ...[-1, 1].flatMap(x => [-1, 1].map(z => [[0.14, 0.3, 0.14], [0.28 * x, 0.15, 0.18 * z], DARK])),
];

export class Figures {
  group = new THREE.Group();

  /** Goes up whenever the picture changes. */
  version = 0;

  #figures = new Map();
  #names;
  #frame;

  /** Names go in this element. */
  constructor(names) {
    this.#names = names;
  }

  /** Eases each figure toward its latest pose. */
  update(others, frame, camera, seconds) {
    const present = new Set(others.values());
    this.#figures.forEach((figure, other) => present.has(other) || this.#remove(other));
    for (const other of present) {
      const {block, fractionX, fractionY, fractionZ, yaw} = other.pose;
      const place = frame.locate(block, fractionX, fractionZ);
      if (!place) continue;
      const goal = new THREE.Vector3(place.x, Number(block.y) + fractionY, place.z);
      const eases = this.#figures.has(other) && frame === this.#frame;
      const {body, label} = this.#figures.get(other) ?? this.#add(other);
      if (body.position.distanceTo(goal) > 0.01 || body.rotation.y !== -yaw - place.yaw) this.version++;
      body.position.lerp(goal, eases ? 1 - Math.exp(-14 * seconds) : 1);
      body.rotation.y = -yaw - place.yaw;
      const head = new THREE.Vector3(0, 2, 0).add(body.position);
      const distance = head.distanceTo(camera.position);
      body.visible = distance > 0.9;
      head.project(camera);
      label.hidden = Math.abs(head.z) > 1 || distance > NAME_DISTANCE || !body.visible;
      Object.assign(label.style, {left: `${50 + 50 * head.x}%`, top: `${50 - 50 * head.y}%`});
    }
    this.#frame = frame;
  }

  #add(other) {
    const own = new THREE.MeshLambertMaterial({color: colourOf(other.name)});
    const body = new THREE.Group();
    for (const [size, middle, material = own] of other.entity ? ENTITY : PLAYER) {
      const box = new THREE.Mesh(BOX, material);
      box.scale.set(...size);
      box.position.set(...middle);
      box.layers.set(1);
      body.add(box);
    }
    const label = Object.assign(document.createElement('span'), {textContent: other.name});
    if (!other.entity) this.#names.append(label);
    this.group.add(body);
    this.#figures.set(other, {body, label, own});
    this.version++;
    return {body, label};
  }

  #remove(other) {
    const {body, label, own} = this.#figures.get(other);
    body.removeFromParent();
    label.remove();
    own.dispose();
    this.#figures.delete(other);
    this.version++;
  }
}
