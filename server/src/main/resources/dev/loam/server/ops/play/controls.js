// The keyboard and the mouse. Everything can be done with the keyboard alone.

const RADIANS_PER_PIXEL = 0.0025;
const RADIANS_PER_SECOND = 1.8;
const RADIANS_PER_TAP = 0.04;
const ARROWS = {ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1]};
const KEYS = {KeyQ: 'dig', KeyE: 'place', KeyF: 'fly', KeyB: 'choose', KeyG: 'creature'};
const BUTTONS = ['dig', 'copy', 'place'];

export class Controls {
  #held = new Set();
  #actions;

  /** The actions are those named above, and turn(right, up), select(slot) and scroll(steps). */
  constructor(canvas, actions) {
    this.#actions = actions;
    const captured = () => document.pointerLockElement === canvas;
    addEventListener('keydown', event => this.#press(event));
    addEventListener('keyup', event => this.#held.delete(event.code));
    addEventListener('blur', () => this.#held.clear());
    canvas.addEventListener('contextmenu', event => event.preventDefault());
    canvas.addEventListener('wheel', event => actions.scroll(Math.sign(event.deltaY)), {passive: true});
    // A browser refuses the pointer for a second after Esc, and the next click will do.
    canvas.addEventListener('mousedown', event =>
      captured() ? actions[BUTTONS[event.button]]?.() : canvas.requestPointerLock()?.catch(() => {}));
    canvas.addEventListener('mousemove', ({movementX, movementY}) =>
      captured() && actions.turn(movementX * RADIANS_PER_PIXEL, -movementY * RADIANS_PER_PIXEL));
  }

  /** Turns by the arrows that are held, and returns where the player wants to go. */
  poll(seconds) {
    const axis = (more, less) => this.#held.has(more) - this.#held.has(less);
    const angle = RADIANS_PER_SECOND * seconds;
    this.#actions.turn(axis('ArrowRight', 'ArrowLeft') * angle, axis('ArrowUp', 'ArrowDown') * angle);
    const fast = this.#held.has('ShiftLeft') || this.#held.has('ShiftRight');
    return {forward: axis('KeyW', 'KeyS'), right: axis('KeyD', 'KeyA'), up: axis('Space', 'KeyC'), fast};
  }

  #press(event) {
    if (document.querySelector('dialog[open]') || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.code === 'Space' || event.code in ARROWS) event.preventDefault();
    if (event.repeat) return;
    this.#held.add(event.code);
    if (event.code in ARROWS) this.#actions.turn(...ARROWS[event.code].map(way => way * RADIANS_PER_TAP));
    if (/^Digit[1-9]$/.test(event.code)) this.#actions.select(event.code.at(-1) - 1);
    this.#actions[KEYS[event.code]]?.();
  }
}
