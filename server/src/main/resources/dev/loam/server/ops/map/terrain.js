// The terrain's tiles. They come by fetch, since an <img> cannot send the token.

import {get, request, sleep} from './api.js';
import {sheet} from './planet.js';
import {MAX_LEVEL, TILE, map, squareAt, visibleSquares} from './view.js';

/** A browser has six connections to a server, and the live data must not wait behind tiles. */
const FETCHERS = 2;

/** Each canvas on the map, with its tile's address; and those to fetch, in order. */
const shown = new Map();
const wanted = new Set();

const layer = L.gridLayer({tileSize: TILE, minZoom: -MAX_LEVEL, maxNativeZoom: 0, keepBuffer: 0});
layer.createTile = ({x, y, z: zoom}, done) => {
  const canvas = document.createElement('canvas');
  const blocks = TILE << -zoom;
  shown.set(canvas, {face: sheet.face, level: -zoom, ...squareAt(L.latLng(y * blocks, x * blocks), blocks)});
  // Until then, Leaflet goes on showing the level that it has zoomed from.
  canvas.addEventListener('painted', () => shown.has(canvas) && done(null, canvas), {once: true});
  wanted.add(canvas);
  return canvas;
};
layer.on('tileunload', ({tile}) => {
  shown.delete(tile);
  wanted.delete(tile);
});
layer.addTo(map);

/** Fetches again the tiles in view that have changed since they were painted. */
export async function refreshTerrain() {
  const level = Math.max(0, -map.getZoom());
  const area = visibleSquares(TILE << level);
  const {versions} = await get('map/versions', {face: sheet.face, level, ...area});
  shown.forEach((tile, canvas) => {
    const [dx, dz] = [Number(tile.x - area.x), Number(tile.z - area.z)];
    const latest = tile.level === level && dx >= 0 && dx < area.width ? versions[dz * area.width + dx] : undefined;
    const painted = canvas.dataset.version;
    if (latest !== undefined && painted !== undefined && String(latest) !== painted) wanted.add(canvas);
  });
}

async function paint(canvas) {
  const response = await request('GET', 'map/tile', shown.get(canvas));
  const rgba = new Uint8ClampedArray(await response.arrayBuffer());
  canvas.width = canvas.height = Math.sqrt(rgba.length / 4);
  canvas.getContext('2d').putImageData(new ImageData(rgba, canvas.width), 0, 0);
  canvas.dataset.version = response.headers.get('loam-version');
  canvas.dispatchEvent(new Event('painted'));
}

async function fetchTiles() {
  for (;;) {
    const [canvas] = wanted;
    if (!canvas || document.hidden) {
      await sleep(50);
      continue;
    }
    wanted.delete(canvas);
    await paint(canvas).catch(async () => {
      await sleep(1000);
      if (shown.has(canvas)) wanted.add(canvas);
    });
  }
}

for (let i = 0; i < FETCHERS; i++) fetchTiles();
