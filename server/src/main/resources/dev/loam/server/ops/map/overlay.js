// Draws all that is live on one canvas. A drag only moves the canvas, so it costs the same with any number of players.

import {onSheet, sheet} from './planet.js';
import {COLUMN, map, placeOf, placeOfColumn} from './view.js';

const [IN_MEMORY, HELD, DIRTY, TICKETED] = [1, 2, 4, 8];

/** With more players than this in view, names go, and one circle stands for its near neighbours. */
const CROWD = 60;

/** `columns` is an area with its `states`; `selected` is a column. Call `draw` after a change. */
export const scene = {players: [], columns: null, selected: null};

const layers = document.querySelector('#layers');
const canvas = L.DomUtil.create('canvas', 'leaflet-zoom-hide', map.getPane('overlayPane'));
const pen = canvas.getContext('2d');
const isOn = layer => layers.elements[layer].checked;
const pixel = place => map.latLngToContainerPoint(place);
const pixelsPerBlock = () => 2 ** map.getZoom();

/** The north-west corner of each dirty column. */
function dirtyPlaces() {
  if (!scene.columns) return [];
  const {width, states} = scene.columns;
  const {lat, lng} = placeOfColumn(scene.columns);
  return [...states].flatMap((digit, i) =>
    parseInt(digit, 16) & DIRTY ? L.latLng(lat + Math.floor(i / width) * COLUMN, lng + i % width * COLUMN) : []);
}

/** What is held stays bright, the cache is dimmed, and what is not in memory is dimmed more. */
function tint(flags) {
  if (flags & TICKETED && isOn('ticketed')) return [170, 100, 255, 125];
  if (flags & HELD || !isOn('resident')) return [0, 0, 0, 0];
  return [10, 16, 30, flags & IN_MEMORY ? 45 : 100];
}

function drawColumns({width, depth, states}) {
  const tints = Array.from({length: 16}, (_, flags) => tint(flags));
  const image = new ImageData(width, depth);
  [...states].forEach((digit, i) => image.data.set(tints[parseInt(digit, 16)], i * 4));
  const stamp = new OffscreenCanvas(width, depth);
  stamp.getContext('2d').putImageData(image, 0, 0);
  const {x, y} = pixel(placeOfColumn(scene.columns));
  const side = COLUMN * pixelsPerBlock();
  pen.imageSmoothingEnabled = false;
  pen.drawImage(stamp, x, y, width * side, depth * side);
}

function frameColumn(corner, colour) {
  const {x, y} = pixel(corner);
  const side = Math.max(4, COLUMN * pixelsPerBlock());
  Object.assign(pen, {strokeStyle: colour, lineWidth: 2});
  pen.strokeRect(x + 1, y + 1, side - 2, side - 2);
}

/** The edges of the face in the middle. */
function drawEdges({face_min, face_size}) {
  const {x, y} = pixel(placeOf(face_min, face_min));
  Object.assign(pen, {strokeStyle: '#ffe98a99', lineWidth: 1});
  pen.strokeRect(x, y, face_size * pixelsPerBlock(), face_size * pixelsPerBlock());
}

/** One of the players in each cell of a grid. */
function thin(players, cellOf) {
  return new Map(players.map(player => [cellOf(player).join(), player])).values();
}

function circle({x, y}, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

function drawSpheres(players) {
  const cellOf = ({x, y, reach}) => [Math.floor(x / reach * 1.5), Math.floor(y / reach * 1.5), reach];
  Object.assign(pen, {strokeStyle: players.length > CROWD ? '#fff5' : '#fffa', lineWidth: 1});
  for (const player of players.length > CROWD ? thin(players, cellOf) : players) {
    circle(player, player.reach);
    pen.stroke();
  }
}

function drawPlayers(players) {
  const crowded = players.length > CROWD;
  Object.assign(pen, {fillStyle: '#ff4f5e', strokeStyle: '#fff', lineWidth: crowded ? 1 : 1.5});
  for (const player of thin(players, ({x, y}) => [x >> 1, y >> 1])) {
    circle(player, crowded ? 2.5 : 4.5);
    pen.fill();
    pen.stroke();
  }
  if (!crowded) drawNames(players);
}

/** Leaves out a name that would cover an earlier one. */
function drawNames(players) {
  Object.assign(pen, {font: '600 12px system-ui, sans-serif', textAlign: 'center', lineJoin: 'round'});
  Object.assign(pen, {fillStyle: '#fff', strokeStyle: '#12171ecc', lineWidth: 3});
  const taken = [];
  for (const {name, x, y} of players) {
    const half = pen.measureText(name).width / 2;
    const box = L.bounds([x - half, y - 22], [x + half, y - 8]);
    if (taken.some(other => other.intersects(box))) continue;
    taken.push(box);
    pen.strokeText(name, x, y - 10);
    pen.fillText(name, x, y - 10);
  }
}

export function draw() {
  const size = map.getSize();
  Object.assign(canvas, {width: size.x * devicePixelRatio, height: size.y * devicePixelRatio});
  canvas.style.width = `${size.x}px`;
  L.DomUtil.setPosition(canvas, map.containerPointToLayerPoint([0, 0]));
  pen.scale(devicePixelRatio, devicePixelRatio);

  const players = scene.players.flatMap(player => {
    const at = onSheet(player);
    return at ? {name: player.name, ...pixel(placeOf(at.x, at.z)), reach: player.view_distance * pixelsPerBlock()} : [];
  });
  const inView = ({x, y}, margin) => x > -margin && y > -margin && x < size.x + margin && y < size.y + margin;

  if (scene.columns) drawColumns(scene.columns);
  if (sheet.planet) drawEdges(sheet.planet);
  if (isOn('spheres')) drawSpheres(players.filter(player => inView(player, player.reach)));
  if (isOn('dirty')) dirtyPlaces().forEach(corner => frameColumn(corner, '#ffb01f'));
  if (scene.selected) frameColumn(placeOfColumn(scene.selected), '#fff');
  if (isOn('players')) drawPlayers(players.filter(player => inView(player, 5)));
}

map.on('moveend', draw);
layers.addEventListener('change', draw);
