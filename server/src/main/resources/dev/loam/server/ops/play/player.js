// The player's body: walking, swimming, flying, and what they aim at. The server checks only how fast they go.

import {isSolid, Kind} from './blocks.js';
import {Frame} from './loam/frame.js';

const [HALF_WIDTH, HEIGHT, EYE] = [0.3, 1.8, 1.62];
const [GRAVITY, JUMP, SWIM] = [28, 8.6, 3.5];
const [WALK, RUN, FLY, RACE] = [5, 10, 18, 70];
const MAX_STEP = 0.25;
const MAX_REACH = 16;
const [VIEW_PITCH, VIEW_BLOCKS] = [-0.05, 64];

export class Player {
  /** The frame of the chunk that the player is in, and their feet in it. */
  frame;
  feet;
  yaw;
  pitch;
  flying = false;

  /** How far the edges of a planet have turned the frame. */
  turned = 0;

  /** The solid block in the crosshair: {at, before, look, distance}, where before is the empty place in front of it. */
  aim;

  #world;
  #looks;
  #limits;
  #speed = [0, 0, 0];
  #grounded = false;
  #eyeLag = 0;

  constructor({pose, limits}, world, looks) {
    [this.#world, this.#looks, this.#limits] = [world, looks, limits];
    this.moveTo(pose);
  }

  get pose() {
    return this.frame.pose(...this.feet, this.yaw, this.pitch);
  }

  get eye() {
    return [this.feet[0], this.feet[1] + EYE - this.#eyeLag, this.feet[2]];
  }

  get submerged() {
    return this.#lookAt(...this.eye)?.kind === Kind.WATER;
  }

  moveTo({block, fractionX, fractionY, fractionZ, yaw, pitch}) {
    this.frame = new Frame(this.#world.info.planet, block);
    const {x, z} = this.frame.locate(block, fractionX, fractionZ);
    this.feet = [x, Number(block.y) + fractionY, z];
    [this.yaw, this.pitch] = [yaw, pitch];
  }

  turn(right, up) {
    this.yaw = (this.yaw + right) % (2 * Math.PI);
    this.pitch = Math.max(-1.57, Math.min(1.57, this.pitch + up));
  }

  /** Turns to where the most is in sight. */
  faceTheView() {
    const ways = Array.from({length: 32}, (_, i) => i * Math.PI / 16);
    const sight = ways.map(yaw => this.#cast(yaw, VIEW_PITCH, VIEW_BLOCKS)?.distance ?? VIEW_BLOCKS);
    const wide = sight.map((own, i) => [-3, -2, -1, 0, 1, 2, 3].reduce((sum, by) => sum + sight.at((i + by) % 32), own));
    [this.yaw, this.pitch] = [ways[wide.indexOf(Math.max(...wide))], VIEW_PITCH];
  }

  /** Whether the player's body is in a block of the frame. */
  fills(at) {
    return this.#blocksAround(this.feet).some(block => block.join() === at.join());
  }

  /** Each of forward, right and up is -1, 0 or 1. */
  step(seconds, {forward, right, up, fast}) {
    const {walkSpeed, flySpeed} = this.#limits;
    const pace = this.flying ? Math.min(fast ? RACE : FLY, flySpeed * 0.7) : Math.min(fast ? RUN : WALK, walkSpeed * 0.8);
    const swimming = this.#lookAt(...this.feet)?.kind === Kind.WATER;
    const ease = (from, to) => from + (to - from) * (1 - Math.exp(-12 * seconds));
    const share = pace / (Math.hypot(forward, right) || 1);
    let [ahead, rise, aside] = this.#speed;
    [ahead, aside] = [ease(ahead, forward * share), ease(aside, right * share)];
    if (this.flying) rise = ease(rise, up * pace);
    else if (swimming) rise = ease(rise, up * SWIM - 0.8);
    else if (this.#grounded && up > 0) rise = JUMP;
    else rise = Math.max(rise - GRAVITY * seconds, -flySpeed * 0.6);
    this.#speed = [ahead, rise, aside].map(speed => Math.abs(speed) < 0.01 ? 0 : speed);

    const [cos, sin] = [Math.cos(this.yaw), Math.sin(this.yaw)];
    this.#slide(0, (ahead * cos - aside * sin) * seconds, this.#grounded || swimming);
    this.#slide(2, (ahead * sin + aside * cos) * seconds, this.#grounded || swimming);
    const stopped = !this.#slide(1, rise * seconds, false);
    this.#grounded = stopped && rise < 0;
    if (stopped) this.#speed[1] = 0;
    this.#eyeLag = this.#eyeLag < 0.01 ? 0 : ease(this.#eyeLag, 0);

    if (Math.floor(this.feet[0] / 32) !== 0 || Math.floor(this.feet[2] / 32) !== 0) {
      const {pose} = this;
      this.turned += pose.yaw - this.yaw;
      this.moveTo(pose);
    }
    this.aim = this.#cast(this.yaw, this.pitch, Math.min(MAX_REACH, this.#limits.reach - 2));
  }

  /** Goes as far as it can along one axis, and returns whether that was all the way. */
  #slide(axis, distance, climbs) {
    // Whoever has been buried may go anywhere but down.
    const buried = this.#collides(this.feet);
    for (let left = Math.abs(distance); left > 1e-4; left -= MAX_STEP) {
      const next = [...this.feet];
      next[axis] += Math.sign(distance) * Math.min(left, MAX_STEP);
      const stair = [next[0], Math.floor(next[1]) + 1, next[2]];
      if (buried ? axis !== 1 || distance > 0 || this.flying : !this.#collides(next)) {
        this.feet = next;
      } else if (climbs && !this.#collides(stair)) {
        this.#eyeLag += stair[1] - next[1];
        this.feet = stair;
      } else {
        if (axis === 1 && distance < 0 && !buried) this.feet[1] = Math.floor(this.feet[1]);
        return false;
      }
    }
    return true;
  }

  /** Terrain that has not come yet is solid, so that nobody falls through it. So is the bottom of the world. */
  #collides(feet) {
    return feet[1] < this.#world.info.minY || this.#blocksAround(feet).some(at => {
      const look = this.#lookAt(...at);
      return look ? isSolid(look) : !this.flying;
    });
  }

  #blocksAround([x, y, z]) {
    const sides = [-HALF_WIDTH, HALF_WIDTH];
    return [0, HEIGHT / 2, HEIGHT].flatMap(dy =>
      sides.flatMap(dx => sides.map(dz => [x + dx, y + dy, z + dz].map(Math.floor))));
  }

  #lookAt(x, y, z) {
    return this.#looks[this.#world.block(this.frame.pose(x, y, z).block)];
  }

  /** Follows the line of sight from each block into the next. */
  #cast(yaw, pitch, reach) {
    const {eye} = this;
    const ray = [Math.cos(yaw) * Math.cos(pitch), Math.sin(pitch), Math.sin(yaw) * Math.cos(pitch)];
    for (let at = eye.map(Math.floor); ;) {
      const exits = ray.map((speed, axis) => speed ? (at[axis] + (speed > 0 ? 1 : 0) - eye[axis]) / speed : Infinity);
      const axis = exits.indexOf(Math.min(...exits));
      if (exits[axis] > reach) return undefined;
      const before = at;
      at = at.with(axis, at[axis] + Math.sign(ray[axis]));
      const look = this.#lookAt(...at);
      if (look && isSolid(look)) return {at, before, look, distance: exits[axis]};
    }
  }
}
