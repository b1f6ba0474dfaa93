// Making up for a forgotten Stop: a throw goes to the player whose turn it really was.

import { action, sheet } from "./dialogs.js";
import { diceRow, die } from "./dice.js";
import { button, fill, h } from "./dom.js";
import { move } from "./moves.js";
import { previewOf } from "./preview.js";
import { store, watch } from "./store.js";
import { msg, shownName } from "./words.js";

/** @param {HandOver} offer */
export function giveButton({ number, to, warnings }, revision, several = false) {
  const name = to && shownName(to);
  const giving = several ? msg("Give these rolls to {name}", { name }) : msg("Give this roll to {name}", { name });
  const give = () => move("next-players-roll", { revision, number: number ?? undefined, agreed: warnings.length > 0 });
  return button(to ? giving : msg("Stop before this roll"), action(give), {
    class: warnings.length ? "danger" : "primary",
  });
}

/** Each throw that may be meant is shown, with what giving it away would change. */
export function handOver() {
  const { hand_overs, revision, question } = store.state;
  const { body, close, signal } = sheet(msg("Which roll was the next player's?"));
  const waiting = question?.waiting ?? [];
  const offer = (each) =>
    h(
      "div",
      { class: "stack offer" },
      (waiting.length ? waiting : [each.values]).map((values) =>
        diceRow(
          values.map((value) => die(value)),
          "small",
        ),
      ),
      previewOf(each),
      giveButton(each, revision, waiting.length > 1),
    );
  fill(body, hand_overs.map(offer));
  watch(() => store.state.revision === revision || close(), signal);
}
