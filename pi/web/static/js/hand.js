// Entering a roll by hand, so that a broken camera never ends an evening.

import { action, sheet } from "./dialogs.js";
import { die, facePicker } from "./dice.js";
import { button, fill, h, named, update } from "./dom.js";
import { move } from "./moves.js";
import { reportButton } from "./report.js";
import { store, watch } from "./store.js";
import { stopAutoplay } from "./virtual.js";
import { msg, plural } from "./words.js";

export function rollByHand() {
  stopAutoplay();
  const { body, close, signal } = sheet(msg("Enter a roll"));
  const who = h("p", { role: "status" });
  const entered = h("div", { class: "dice small many" });
  let values = [];

  const most = () => (store.state.counts ? Math.max(0, ...store.state.counts) : Infinity);
  const shown = () => (store.state.counts ? most() : values.length + 1);
  const redraw = () =>
    fill(
      entered,
      Array.from({ length: shown() }, (_, index) => die(values[index] ?? 0)),
    );
  const pick = (face) => values.length < most() && (values.push(face), redraw());
  const takeBack = () => (values.pop(), redraw());
  const score = action(async () => {
    await move("roll", { values });
    close();
  });

  watch(() => {
    const { game_id, player, dice, counts, prompt, table, winners, last } = store.state;
    if (winners.length) return close();
    update(who, [game_id, player, dice, last?.number], () => {
      values = []; // they were meant for the roll that has just been made some other way
      redraw();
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
    });
  }, signal);

  fill(
    body,
    who,
    entered,
    h("div", { "data-keypad": true }, facePicker(msg("Faces"), pick)),
    h(
      "div",
      { class: "row" },
      button(msg("Take one back"), takeBack),
      button(msg("Score it"), score, { class: "primary" }),
    ),
    reportButton({ back: store.state.question ? 1 : 0 }),
  );
  body.parentElement.addEventListener("keydown", ({ key }) => {
    if (/^[1-6]$/.test(key)) {
      pick(Number(key));
      body.querySelector(".primary").focus();
    }
    if (key === "Backspace") takeBack();
  });
}
