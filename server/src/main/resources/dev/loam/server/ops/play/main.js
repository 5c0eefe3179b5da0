// Ties the connection to the picture and the controls.

import {lookOf} from './blocks.js';
import {Controls} from './controls.js';
import {Figures} from './figures.js';
import {Client} from './loam/client.js';
import {AIR} from './loam/world.js';
import {credentials, ended, stop} from './login.js';
import {Picker} from './picker.js';
import {Player} from './player.js';
import {Terrain} from './terrain.js';
import {View} from './view.js';

const MOVE_MILLIS = 50;
const NUMBERS_MILLIS = 200;
const MAX_STEP_SECONDS = 0.1;
const SOFTWARE = /swiftshader|llvmpipe|software|basic render/i;

const $ = selector => document.querySelector(selector);
const options = new URLSearchParams(location.search);
const whole = (name, fallback) => /^\d{1,9}$/.test(options.get(name)) ? Number(options.get(name)) : fallback;

const login = await credentials();
const graphics = graphicsName() ?? await stop('This page needs WebGL 2.', 'The browser has none, or has it turned off.');
const detailed = options.has('detail') ? options.get('detail') === 'high' : !SOFTWARE.test(graphics);

const view = new View($('canvas'), detailed);
const figures = new Figures($('#names'));
view.scene.add(figures.group);

// These belong to one world, and are made anew for each.
let player, terrain, picker;

const client = new Client(
  new URL('ws', location.href).href.replace(/^http/, 'ws'),
  {
    ...login,
    world: options.get('world') ?? '',
    viewDistance: whole('view', detailed ? 0 : 96),
    horizon: whole('horizon', detailed ? 4096 : 0),
    start: startAt(options.get('at')),
  },
  {onWelcome, onViewComplete, onCorrection, onReconnecting: () => say('Reconnecting…'), onEnd: ended});

const actions = {
  turn: (right, up) => player.turn(right, up),
  select: slot => picker.select(slot),
  scroll: steps => picker.scroll(steps),
  choose: () => picker.open(),
  copy: () => player.aim && picker.hold(player.aim.look),
  dig: () => player.aim && setBlock(player.aim.at, AIR),
  place: () => player.aim && !player.fills(player.aim.before) && setBlock(player.aim.before, picker.block),
  creature: () => client.request('sandbox:spawn').then(report),
  fly() {
    if (client.welcome.scopes.includes('fly')) player.flying = !player.flying;
    else say('Your token lacks the fly scope.');
  },
};

function onWelcome() {
  const isFirst = player === undefined;
  const looks = client.world.info.blocks.map(lookOf);
  player = Object.assign(new Player(client.welcome, client.world, looks), {flying: player?.flying ?? false});
  picker = new Picker(looks);
  terrain?.dispose();
  terrain = new Terrain(client.world, looks, view.materials, player);
  view.scene.add(terrain.group);
  globalThis.loam = {client, player, terrain}; // For the browser's console.
  say(`Welcome to ${client.world.info.name}, ${client.welcome.playerName}.`);
  if (isFirst) run(new Controls($('canvas'), actions));
}

/** A new player faces +x, whatever stands there. */
function onViewComplete() {
  if (player.yaw === 0 && player.pitch === 0 && !options.has('at')) player.faceTheView();
}

function onCorrection({pose, detail}) {
  player.moveTo(pose);
  if (detail) say(`The server moved you: ${detail}.`);
}

function run(controls) {
  let lastMillis = performance.now();
  let lastMove;
  requestAnimationFrame(function draw() {
    const seconds = Math.min((performance.now() - lastMillis) / 1000, MAX_STEP_SECONDS);
    lastMillis = performance.now();
    if (client.playing) player.step(seconds, controls.poll(seconds));
    terrain.update(player);
    figures.update(client.world.others, player.frame, view.camera, seconds);
    view.draw(player, client.rendering, terrain.version, figures.version);
    requestAnimationFrame(draw);
  });
  setInterval(() => {
    const move = [...player.feet, player.yaw, player.pitch].join();
    if (move !== lastMove) client.move(player.pose);
    lastMove = move;
  }, MOVE_MILLIS);
  setInterval(showNumbers, NUMBERS_MILLIS);
  document.body.classList.add('playing');
}

function showNumbers() {
  const {chunks, others, info} = client.world;
  const place = ({face, x, y, z}) => `${x} ${y} ${z}${info.planet ? ` on face ${face}` : ''}`;
  const tiles = [...chunks.values()].filter(chunk => chunk.at.level > 0).length;
  const players = [...others.values()].filter(other => !other.entity).length;
  const numbers = {
    chunks: chunks.size - tiles,
    tiles,
    ping: client.pingMillis === undefined ? '' : `${Math.round(client.pingMillis)} ms`,
    near: `${players} ${players === 1 ? 'player' : 'players'}, ${others.size - players} other`,
    position: place(player.pose.block),
    aim: player.aim ? `${player.aim.look.name} at ${place(player.frame.pose(...player.aim.at).block)}` : '',
  };
  Object.entries(numbers).forEach(([id, text]) => $(`#${id}`).textContent = text);
}

function setBlock(place, block) {
  const at = player.frame.pose(...place).block;
  client.edit([{at, block, expected: client.world.block(at)}]).then(report);
}

function report({status, detail}) {
  if (status !== 'COMMITTED') say(status === 'LOST' ? 'The connection was lost.' : `Refused: ${detail}.`);
}

function say(text) {
  $('#notice').replaceChildren(Object.assign(document.createElement('p'), {textContent: text}));
}

/** From "X,Y,Z" or "X,Y,Z,FACE". */
function startAt(text) {
  const [, x, y, z, face = 0] = /^(-?\d{1,18}|-?1\d{18}),(-?\d{1,9}),(-?\d{1,18}|-?1\d{18})(?:,(\d))?$/.exec(text) ?? [];
  return x && {block: {face: Number(face), x: BigInt(x), y: BigInt(y), z: BigInt(z)}, fractionX: 0.5, fractionZ: 0.5};
}

function graphicsName() {
  const gl = document.createElement('canvas').getContext('webgl2');
  return gl?.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
}
