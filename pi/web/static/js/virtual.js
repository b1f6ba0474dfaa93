// The demo's stand-ins for the tray, its two buttons and its LEDs.

import { action } from "./dialogs.js";
import { button, h, update } from "./dom.js";
import { liveView } from "./photo.js";
import { send } from "./server.js";
import { store, watch } from "./store.js";
import { msg } from "./words.js";

const LEDS = 5;
const FRAME_MS = 60;
const STATUSES = {
  ready: msg("ready"),
  win: msg("win"),
  confirm: msg("confirm"),
  question: msg("question"),
  menu: msg("menu"),
  fault: msg("fault"),
};

let queue = Promise.resolve();

/** One after another, or a release could overtake its press. */
function tell(what) {
  queue = queue.then(action(() => send("/ui/virtual", what)));
}

/** A game that played on by itself would change under a sheet that is being filled in. */
export const stopAutoplay = () => store.state.virtual?.autoplay && tell({ autoplay: false });

/** Like the real one it tells of going down and coming up, so that the long holds work. */
function trayButton(label, name) {
  let held = false;
  const edge = (down) => (event) => {
    if (down === held || (event.key && event.key !== " " && event.key !== "Enter")) return;
    held = down;
    tell({ button: name, down });
  };
  const [press, release] = [edge(true), edge(false)];
  return h(
    "button",
    {
      type: "button",
      class: ["arcade", name],
      "aria-label": msg("{label} button of the tray", { label }),
      onpointerdown: press,
      onkeydown: press,
      onpointerup: release,
      onpointerleave: release,
      onpointercancel: release,
      onkeyup: release,
      onblur: release,
    },
    label,
  );
}

export function virtualTable(signal) {
  const lights = h("div", { class: "leds", role: "img" });
  const autoplay = h("input", { type: "checkbox", onchange: () => tell({ autoplay: autoplay.checked }) });
  watch(() => {
    const table = store.state.virtual;
    if (!table) return;
    autoplay.checked = table.autoplay;
    lights.setAttribute(
      "aria-label",
      msg("{lit} of {all} LEDs lit. Status: {status}", { lit: table.leds, all: LEDS, status: STATUSES[table.status] }),
    );
    update(lights, table, () => [
      Array.from({ length: LEDS }, (_, index) => h("i", { class: index < table.leds && "lit" })),
      h("i", { class: ["status", table.status] }),
    ]);
  }, signal);
  return h(
    "section",
    { class: "virtual", "aria-label": msg("Simulated tray") },
    liveView("/ui/camera.jpg", FRAME_MS, signal),
    h(
      "div",
      { class: "panel" },
      lights,
      h("div", { class: "row" }, trayButton(msg("Stop"), "stop"), trayButton(msg("Continue"), "continue")),
      button(msg("Throw"), () => tell({ throw: true }), { class: "primary", symbol: "dice" }),
      h("label", { class: "switch" }, autoplay, msg("Play by itself")),
    ),
  );
}
