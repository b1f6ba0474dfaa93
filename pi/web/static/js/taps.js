// Small children tap twice, and the second tap would land on whatever the first has put under the finger.
// So after each tap the whole page ignores the pointer for a moment (see [data-deaf] in base.css).

const PAUSE_MS = 500;
const KEYPAD_PAUSE_MS = 300;
const SAME_PLACE_PX = 60;
const CONTROLS = "a, button, summary, label:has([type=radio], [type=checkbox])";

const timers = new WeakMap();
let last = null;

function deafen(element, ms) {
  element.toggleAttribute("data-deaf", true);
  clearTimeout(timers.get(element));
  timers.set(
    element,
    setTimeout(() => element.removeAttribute("data-deaf"), ms),
  );
}

/** Call when a control changes its meaning by itself, since a finger may be on its way. */
export const pauseTaps = () => deafen(document.body, PAUSE_MS);

function tapped(event) {
  const control = event.target.closest(CONTROLS);
  if (!control || event.detail === 0) return; // the keyboard, or a screen reader
  last = event;
  // A keypad's keys change nothing round them, and are meant to be tapped quickly in turn.
  if (control.closest("[data-keypad]")) deafen(control, KEYPAD_PAUSE_MS);
  else pauseTaps();
}

/** Drumming on one place counts once, however long it goes on. */
function touched({ clientX, clientY }) {
  const again = last && Math.hypot(clientX - last.clientX, clientY - last.clientY) < SAME_PLACE_PX;
  if (again && document.body.hasAttribute("data-deaf")) pauseTaps();
}

export function guardTaps() {
  document.addEventListener("click", tapped, true);
  document.addEventListener("pointerdown", touched, true);
  document.addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
    true,
  );
}
