// The terrain's tiles. They come by fetch, since an <img> cannot send the token.

import {request, sleep} from './api.js';
import {MAX_LEVEL, TILE, map, squareAt} from './view.js';

/** A browser has six connections to a server, and the live data must not wait behind tiles. */
const FETCHERS = 2;
const REFRESH_ALL_MILLIS = 5 * 60_000;

/** Each canvas on the map, with its tile's address; and those to fetch, in order. */
const shown = new Map();
const wanted = new Set();

const layer = L.gridLayer({tileSize: TILE, minZoom: -MAX_LEVEL, maxNativeZoom: 0, keepBuffer: 0});
layer.createTile = ({x, y, z: zoom}, done) => {
  const canvas = document.createElement('canvas');
  const blocks = TILE << -zoom;
  shown.set(canvas, {level: -zoom, ...squareAt(L.latLng(y * blocks, x * blocks), blocks)});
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

/** Fetches again the tiles that these places are in. */
export function refreshTerrain(places) {
  const blocks = TILE << Math.max(0, -map.getZoom());
  const key = ({x, z}) => `${x} ${z}`;
  const changed = new Set(places.map(place => key(squareAt(place, blocks))));
  shown.forEach((tile, canvas) => changed.has(key(tile)) && wanted.add(canvas));
}

async function paint(canvas) {
  const response = await request('GET', 'map/tile', shown.get(canvas));
  const rgba = new Uint8ClampedArray(await response.arrayBuffer());
  canvas.width = canvas.height = Math.sqrt(rgba.length / 4);
  canvas.getContext('2d').putImageData(new ImageData(rgba, canvas.width), 0, 0);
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

const refreshAll = () => shown.forEach((tile, canvas) => wanted.add(canvas));
setInterval(refreshAll, REFRESH_ALL_MILLIS);
document.addEventListener('visibilitychange', refreshAll);
for (let i = 0; i < FETCHERS; i++) fetchTiles();
