// Small children tap twice. The second tap does harm only if it repeats the first, or if it lands on something that
// the first has just put under the finger. Those taps are dropped, and every other tap counts, however soon it comes.

const PAUSE_MS = 500;
const SAME_PLACE_PX = 60;
const CONTROLS = "a, button, summary, .choice, .switch";
const TAPPABLE = `${CONTROLS}, input, select`;

let last = null;
let dropping = false;
const changedAt = new WeakMap();

/** Call when the answer to a tap appears, since on a slow network that is after the tap's own pause. */
export function guardLastTap() {
  if (last) last.time = performance.now();
}

/** Call when a control changes its meaning by itself, since a finger may be on its way to the old one. */
export const guardControl = (control) => changedAt.set(control, performance.now());

const isRecent = (time) => performance.now() - time < PAUSE_MS;

const isInside = ({ left, right, top, bottom }, x, y) => x >= left && x <= right && y >= top && y <= bottom;

function isSecondTap({ target, clientX: x, clientY: y }) {
  // A press beside a control counts too, since a label passes it on and a phone moves it to the nearest button.
  const control = target.closest(CONTROLS) ?? target.closest(TAPPABLE);
  if (isRecent(changedAt.get(control))) return true;
  if (!last || !isRecent(last.time)) return false;
  if (last.repeatable && (!control || control.closest("[data-repeatable]"))) return false;
  const isNew = control !== null && !last.onShow.has(control);
  const isNear = Math.hypot(x - last.x, y - last.y) < SAME_PLACE_PX;
  return isInside(last.box, x, y) || (isNew && isNear);
}

function noteTap({ target, clientX: x, clientY: y }) {
  const control = target.closest(CONTROLS);
  if (!control) return;
  last = {
    x,
    y,
    time: performance.now(),
    box: control.getBoundingClientRect(),
    onShow: new Set((control.closest("dialog") ?? document).querySelectorAll(TAPPABLE)),
    // A keypad's keys are marked so: four, four, four is three dice.
    repeatable: control.closest("[data-repeatable]") !== null,
  };
}

function pressed(event) {
  dropping = isSecondTap(event);
  if (dropping) guardLastTap(); // drumming on one place counts once, however long it goes on
}

function clicked(event) {
  if (event.detail === 0) return; // the keyboard, or a screen reader
  if (!dropping) return noteTap(event);
  event.preventDefault();
  event.stopPropagation();
}

export function guardTaps() {
  const listen = (type, listener) => document.addEventListener(type, listener, true);
  listen("pointerdown", pressed);
  listen("mousedown", (event) => dropping && event.preventDefault()); // or a menu would open
  listen("click", clicked);
  listen("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
}
