// The dice of a game where some are held. A tap holds a die or lets it go.

import { showingRefusals } from "./dialogs.js";
import { diceRow, die, placesOf } from "./dice.js";
import { h, unseen, update } from "./dom.js";
import { move } from "./moves.js";
import { store } from "./store.js";
import { msg } from "./words.js";

/** @param {State} state Whether the dice on show are a hand: some are from earlier rolls, or may be held. */
export const isHand = ({ roll, table, most_rolls }) =>
  roll !== null &&
  roll.showing.length > 0 &&
  (table.may_keep || most_rolls !== null || roll.showing.length > roll.values.length);

export function heldDice() {
  const element = h("div");
  let dice = [];
  let showing = [];
  let tapped = []; // the game knows which faces are held, but not which of two 3s was tapped
  let unanswered = 0;
  let answered = null; // an answer can come before the stream has shown its revision

  const isAhead = () =>
    unanswered > 0 || (answered?.connection === store.connections && store.state.revision < answered.revision);

  /** A tap shows at once, and the next tap builds on it, however slow the network is. */
  function mark() {
    if (!isAhead()) tapped = placesOf(store.state.table.kept, showing, tapped);
    for (const [index, each] of dice.entries()) {
      each.classList.toggle("kept", tapped.includes(index));
      if (each.matches("button")) each.setAttribute("aria-pressed", tapped.includes(index));
    }
  }
  const toggle = showingRefusals(async (index) => {
    tapped = tapped.includes(index) ? tapped.filter((place) => place !== index) : [...tapped, index];
    unanswered += 1;
    mark();
    try {
      const { revision } = await move("keep", { values: tapped.map((place) => showing[place]) });
      answered = { revision, connection: store.connections };
    } finally {
      unanswered -= 1;
      mark();
    }
  });
  const holdable = (value, index) =>
    h(
      "button",
      { type: "button", class: "in-hand", "data-key": `die ${index}`, onclick: () => toggle(index) },
      unseen(msg("Hold this die:")),
      die(value),
    );

  /** @param {State} state */
  function show(state, tappable) {
    const { roll, table, question } = state;
    const mayTap = tappable && table.may_keep;
    showing = question || !isHand(state) ? [] : table.showing.length ? table.showing : roll.showing;
    update(element, [showing, mayTap], () => {
      dice = showing.map(mayTap ? holdable : (value) => h("span", { class: "in-hand" }, die(value)));
      return dice.length > 0 && diceRow(dice);
    });
    mark();
  }
  return { element, show };
}
