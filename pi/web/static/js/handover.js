// Making up for a forgotten Stop: a throw goes to the player whose turn it really was.

import { action, sheet } from "./dialogs.js";
import { die } from "./dice.js";
import { button, h, update } from "./dom.js";
import { move } from "./moves.js";
import { store, watch } from "./store.js";
import { msg, shownName } from "./words.js";

/** Whether the only throw that can be handed over is the one that the stage shows. */
export const onlyOnShow = ({ hand_overs, question, roll }) =>
  hand_overs.length === 1 && hand_overs[0].number === (question ? null : roll?.number);

const give = ({ number, warnings }, revision) =>
  move("next-players-roll", { revision, number: number ?? undefined, agreed: warnings.length > 0 });

/** One tap if there is nothing to choose and nothing to lose. Otherwise each throw is shown, with what it would change. */
export async function handOver() {
  const { hand_overs, revision } = store.state;
  if (onlyOnShow(store.state) && !hand_overs[0].warnings.length) return give(hand_overs[0], revision);
  const { body, close, signal } = sheet(msg("Which roll was the next player's?"));
  const offer = (each) =>
    h(
      "div",
      { class: "stack offer" },
      h(
        "div",
        { class: "dice small" },
        each.values.map((value) => die(value)),
      ),
      h("p", {}, each.changes),
      each.warnings.length > 0 &&
        h(
          "ul",
          { class: "lost" },
          each.warnings.map((line) => h("li", {}, line)),
        ),
      button(
        each.to ? msg("Give this roll to {name}", { name: shownName(each.to) }) : msg("Stop before this roll"),
        action(() => give(each, revision).then(close)),
        { class: each.warnings.length ? "danger" : "primary" },
      ),
    );
  update(body, revision, () => hand_overs.map(offer));
  watch(() => store.state.revision === revision || close(), signal);
}
