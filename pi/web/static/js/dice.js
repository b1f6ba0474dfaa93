// Dice faces.

import { h, svg } from "./dom.js";
import { msg } from "./words.js";

export const FACES = [1, 2, 3, 4, 5, 6];

// Places on a three by three grid, counted along its rows.
const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };

const pip = (place) => svg("circle", { cx: 26 + 24 * (place % 3), cy: 24 + 23 * Math.floor(place / 3), r: 9 });

/** A die showing `value`, or a blank one. A dead die has a cross as well as being grey, clear of its pips. */
export function die(value, { dead = false, doubtful = false } = {}) {
  const label = value ? [value, dead && msg("dead"), doubtful && msg("in doubt")].filter(Boolean).join(", ") : null;
  return svg(
    "svg",
    {
      class: ["die", dead && "dead", doubtful && "doubtful", !value && "blank"],
      viewBox: "0 0 100 100",
      ...(label ? { role: "img", "aria-label": label } : { "aria-hidden": true }),
    },
    svg("rect", { class: "edge", x: 2, y: 8, width: 96, height: 90, rx: 21 }),
    svg("rect", { class: "face", x: 2, y: 2, width: 96, height: 90, rx: 21 }),
    (PIPS[value] ?? []).map(pip),
    dead && value > 0 && svg("circle", { class: "cross-disc", cx: 92, cy: 4, r: 18 }),
    dead && svg("path", { class: "cross", d: value ? "m85-3 14 14m0-14-14 14" : "M22 20 78 76M78 20 22 76" }),
  );
}

/** Dice in as few rows as keep them large. */
export function diceRow(dice, className = null) {
  const rows = [6, 16, 30].filter((most) => dice.length > most).length + 1;
  return h("div", { class: ["dice", rows > 1 && "many", className], "--across": Math.ceil(dice.length / rows) }, dice);
}

/** Dice at the size of the text round them. */
export const smallDice = (values) =>
  h(
    "span",
    { class: "small-dice" },
    values.map((value) => die(value)),
  );

/** The places among `values` of the `kept` faces. Of dice that are alike, the `preferred` come first. */
export function placesOf(kept, values, preferred = []) {
  const free = [...new Set([...preferred, ...values.keys()])];
  return kept.flatMap((face) => {
    const at = free.findIndex((place) => values[place] === face);
    return at < 0 ? [] : free.splice(at, 1);
  });
}

/** Six buttons, one for each face. */
export const facePicker = (label, onPick, current) =>
  h(
    "div",
    { class: "faces", role: "group", "aria-label": label },
    FACES.map((face) =>
      h(
        "button",
        {
          type: "button",
          class: "die-button",
          "data-key": `face ${face}`,
          "aria-current": face === current || null,
          onclick: () => onPick(face),
        },
        die(face),
      ),
    ),
  );
