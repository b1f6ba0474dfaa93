// Entering several dice, a face at a time.

import { diceRow, die, facePicker } from "./dice.js";
import { button, fill, h, unseen } from "./dom.js";
import { msg } from "./words.js";

const MOST_DICE = 40;

/** `due()` tells how many dice may be entered, or null for any number. A tap on an entered die takes it out. */
export function keypad(due) {
  const entered = h("div");
  let values = [];

  function set(faces) {
    values = faces;
    const remove = (at) => set(values.filter((_, index) => index !== at));
    const dice = values.map((value, at) =>
      h(
        "button",
        { type: "button", class: "die-button", onclick: () => remove(at) },
        unseen(msg("Take out this die:")),
        die(value),
      ),
    );
    const blanks = Array.from({ length: Math.max(0, (due() ?? values.length + 1) - values.length) }, () => die(0));
    fill(entered, diceRow([...dice, ...blanks], "small"));
  }
  const add = (face) => values.length < (due() ?? MOST_DICE) && set([...values, face]);
  const takeBack = () => set(values.slice(0, -1));
  set([]);
  return {
    // The dice come after the keys, so that a second row of them never moves a key from under the finger.
    element: [h("div", { "data-repeatable": true }, facePicker(msg("Faces"), add)), entered],
    backButton: button(msg("Take one back"), takeBack, { "data-repeatable": true }),
    values: () => values,
    set,
    add,
    takeBack,
  };
}
