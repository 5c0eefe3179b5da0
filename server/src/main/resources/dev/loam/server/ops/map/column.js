// The panel that says why a column is loaded, and changes its tickets.

import {get, request} from './api.js';
import {draw, scene} from './overlay.js';
import {addressOf, onFace} from './planet.js';
import {COLUMN, map, squareAt} from './view.js';

const panel = document.querySelector('#column');
const part = selector => panel.querySelector(selector);
const count = (number, noun) => `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;

/** What the panel shows. It is rebuilt only when that changes, or its buttons would go from under the pointer. */
let showing;

/** Strings are appended as text, never as markup. */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function ticketLine({face, x, z, owner, reason, radius, expires_at}) {
  const remove = element('button', 'Remove');
  remove.addEventListener('click', () => changeTicket('DELETE', {face: face ?? 0, x, z, owner}));
  const terms = `on ${x}, ${z}${onFace({face})}, radius ${radius}${expires_at ? `, until ${expires_at}` : ''}`;
  return element('li', `Ticket of ${owner} ${terms}${reason && `: ${reason}`}`, remove);
}

function show(why) {
  const lines = why.tickets.map(ticketLine);
  const add = (amount, noun, more = '') => amount > 0 && lines.push(element('li', count(amount, noun) + more));
  add(why.player_count, 'player', `: ${why.players.join(', ')}${why.player_count > why.players.length ? ', …' : ''}`);
  add(why.changes_since_save, 'change', ' since the last snapshot');
  add(why.pending_requests, 'waiting request');
  part('#holders').replaceChildren(...lines.length ? lines : [element('li', 'Nothing holds it.')]);
  part('#chunks').textContent = `Chunks: ${Object.entries(why.chunks).map(([state, n]) => `${n} ${state}`).join(', ')}`;
}

const showRefusal = error => part('#refusal').textContent = error.message;

export async function refreshColumn() {
  const column = scene.selected;
  const why = column && await get('map/why', addressOf(column, COLUMN)).catch(error => void showRefusal(error));
  if (why && column === scene.selected && showing !== JSON.stringify(why)) {
    showing = JSON.stringify(why);
    show(why);
  }
}

function changeTicket(method, ticket) {
  part('#refusal').textContent = '';
  request(method, 'tickets', ticket).then(refreshColumn, showRefusal);
}

export function select(square) {
  const column = square && addressOf(square, COLUMN);
  scene.selected = column && square;
  showing = null;
  panel.hidden = !column;
  part('h2').textContent = column && `Column ${column.x}, ${column.z}${onFace(column)}`;
  for (const selector of ['#chunks', '#holders', '#refusal']) part(selector).replaceChildren();
  draw();
  refreshColumn();
}

map.on('click', ({latlng}) => select(squareAt(latlng, COLUMN)));
part('#close').addEventListener('click', () => select(null));
part('#ticket').addEventListener('submit', event => {
  event.preventDefault();
  changeTicket('POST', {...addressOf(scene.selected, COLUMN), ...Object.fromEntries(new FormData(event.target))});
});
