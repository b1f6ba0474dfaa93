// Entering a roll by hand, so that a broken camera never ends an evening.

import { action, sheet } from "./dialogs.js";
import { button, fill, h, named, update } from "./dom.js";
import { keypad } from "./keypad.js";
import { move } from "./moves.js";
import { reportButton } from "./report.js";
import { store, watch } from "./store.js";
import { stopAutoplay } from "./virtual.js";
import { msg, plural } from "./words.js";

/** @param {State} state */
function instruction({ player, dice, counts, prompt, table }) {
  if (counts?.length === 0) return prompt;
  if (!player || counts?.length !== 1)
    return [player && [prompt, " "], msg("Tap the face of each die that was thrown.")];
  const hint = table.may_keep && !table.kept.length && [" ", msg("To hold some, first tap them on the table.")];
  return [
    plural("{name} rolls {n} die. Tap each face.", "{name} rolls {n} dice. Tap each face.", dice, {
      name: named(player),
    }),
    hint,
  ];
}

/** `seen` are the faces that the camera has read already. */
export function rollByHand(seen = []) {
  stopAutoplay();
  const { body, close, signal } = sheet(msg("Enter a roll"));
  const who = h("p", { role: "status" });
  const keys = keypad(() => store.state.counts && Math.max(0, ...store.state.counts));
  const score = button(
    msg("Score it"),
    action(() => move("roll", { values: keys.values() }).then(close)),
    { class: "primary" },
  );

  watch(() => {
    const { game_id, player, dice, winners, last } = store.state;
    if (winners.length) return close();
    update(who, [game_id, player, dice, last?.number], () => {
      keys.set([]); // they were meant for the roll that has just been made some other way
      return instruction(store.state);
    });
  }, signal);
  keys.set(seen);

  fill(
    body,
    who,
    keys.element,
    h("div", { class: "row" }, keys.backButton, score),
    reportButton({ back: store.state.question ? 1 : 0 }),
  );
  body.parentElement.addEventListener("keydown", ({ key }) => {
    if (/^[1-6]$/.test(key)) {
      keys.add(Number(key));
      score.focus();
    }
    if (key === "Backspace") keys.takeBack();
  });
}
