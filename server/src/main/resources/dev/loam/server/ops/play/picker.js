// The nine blocks in hand, and the list of all the world's blocks.

import {Kind} from './blocks.js';

const FAVOURITES = ['stone', 'grass', 'sand', 'water', 'log', 'leaves', 'clock', 'wire', 'lamp'];
const [bar, dialog] = ['#hand', '#blocks'].map(id => document.querySelector(id));

export class Picker {
  #looks;
  #slots;
  #selected = 0;

  constructor(looks) {
    this.#looks = looks;
    const all = looks.filter(look => look.kind !== Kind.AIR && look.depth === 8 && !look.name.endsWith('_on'));
    const favourites = FAVOURITES.flatMap(name => all.filter(look => look.name === name));
    this.#slots = [...new Set([...favourites, ...all])].slice(0, 9);
    dialog.querySelector('div').replaceChildren(...all.map(look => button(look, () => {
      this.hold(look);
      dialog.close();
    })));
    this.select(0);
  }

  /** The id of the block in hand. */
  get block() {
    return this.#looks.indexOf(this.#slots[this.#selected]);
  }

  select(slot) {
    this.#selected = (slot + this.#slots.length) % this.#slots.length;
    bar.replaceChildren(...this.#slots.map((look, i) =>
      Object.assign(button(look, () => this.select(i)), {ariaPressed: i === this.#selected})));
  }

  scroll(steps) {
    this.select(this.#selected + steps);
  }

  hold(look) {
    if (!this.#slots.includes(look)) this.#slots[this.#selected] = look;
    this.select(this.#slots.indexOf(look));
  }

  open() {
    document.exitPointerLock();
    dialog.showModal();
  }
}

function button({name, colour}, onclick) {
  const element = Object.assign(document.createElement('button'), {textContent: name, title: name, onclick});
  element.style.setProperty('--colour', `#${colour.toString(16).padStart(6, '0')}`);
  return element;
}
