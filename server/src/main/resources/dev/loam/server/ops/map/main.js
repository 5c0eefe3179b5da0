// Asks for the live data once a second, and runs the page's header.

import {get, sleep} from './api.js';
import {element, refreshColumn, select} from './column.js';
import {draw, scene} from './overlay.js';
import {addressOf, onFace, sheet} from './planet.js';
import {refreshTerrain} from './terrain.js';
import {COLUMN, goTo, map, squareAt, visibleSquares} from './view.js';

const POLL_MILLIS = 1000;
const MAX_COLUMNS = 65536;

const part = selector => document.querySelector(selector);

function showNumbers(status) {
  const numbers = {
    'Players': status.players,
    'Resident chunks': status.resident_chunks,
    'Their memory': `${(status.resident_bytes / 2 ** 20).toFixed(1)} MiB`,
    'Queued': status.queued_chunks,
    'Dirty': status.dirty_chunks,
    'Tickets': status.tickets,
    'View distance': status.view_distance,
    'Oldest unsaved edit': `${status.oldest_unsaved_edit_seconds.toFixed(2)} s`,
  };
  part('#world').textContent = status.world;
  part('#numbers').replaceChildren(...Object.entries(numbers).map(([name, value]) =>
    element('div', element('dt', name), element('dd', value.toLocaleString('en')))));
  part('#trouble').textContent = status.storage_failure ? `Storage is failing: ${status.storage_failure}`
    : status.short_of_memory ? 'The server is short of memory.' : '';
}

async function refreshColumns() {
  const area = {face: sheet.face, ...visibleSquares(COLUMN)};
  const fits = area.width * area.depth <= MAX_COLUMNS;
  scene.columns = fits ? {...area, ...await get('map/columns', area)} : null;
  part('#too-wide').hidden = fits;
}

/** Goes to a block, and puts its face in the middle. */
function visit({face = sheet.face, x, z}) {
  sheet.face = face;
  Object.assign(part('#face'), {selectedIndex: face, hidden: !sheet.planet});
  goTo(x, z);
  if (sheet.planet) select(null);
}

async function poll() {
  const status = await get('status');
  if (status.planet && !sheet.planet) Object.assign(sheet, {planet: status.planet, ...await get('map/edges')});
  if (map.getZoom() === undefined) visit(status.spawn);
  showNumbers(status);
  const [{players}] = await Promise.all([get('players'), refreshColumns(), refreshColumn(), refreshTerrain()]);
  scene.players = players;
  draw();
}

const field = part('#go input');
field.addEventListener('input', () => field.setCustomValidity(''));
part('#go').addEventListener('submit', event => {
  event.preventDefault();
  const text = field.value.trim();
  const place = scene.players.find(({name}) => name === text) ?? text.match(/^(?<x>-?\d+)[\s,]+(?<z>-?\d+)$/)?.groups;
  if (place) {
    visit(place);
  } else {
    field.setCustomValidity("Give a block's x and z, or the name of a player who is online.");
    field.reportValidity();
  }
});

part('#face').addEventListener('change', ({target}) => {
  const middle = sheet.planet.face_min + sheet.planet.face_size / 2;
  visit({face: target.selectedIndex, x: middle, z: middle});
});

map.on('mousemove', ({latlng}) => {
  const at = addressOf(squareAt(latlng, 1), 1);
  part('#pointer').textContent = at && `x ${at.x}, z ${at.z}${onFace(at)}`;
});

let wake = () => {};
map.on('moveend', () => wake());
for (;;) {
  if (!document.hidden) await poll().catch(error => part('#trouble').textContent = error.message);
  await Promise.race([sleep(POLL_MILLIS), new Promise(resolve => wake = resolve)]);
}
