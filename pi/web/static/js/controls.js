// The buttons on a paired phone.

import { action } from "./dialogs.js";
import { button, h, icon, update } from "./dom.js";
import { rollByHand } from "./hand.js";
import { move } from "./moves.js";
import { newGame } from "./newgame.js";
import { pair } from "./pairing.js";
import { chosen, store, toggle } from "./store.js";

// A button that can't be used is dimmed but still answers, since the refusal says why.
const moveButton = (label, name, symbol, allowed, className) =>
  button(label, action(() => move(name)), { symbol, class: className, "aria-disabled": !allowed });

const oddsButton = () => button("Odds", () => toggle("odds"), { symbol: "chart", "aria-pressed": chosen("odds") });

function mainButtons({ over, has_stop, can_stop }) {
  if (over) return [moveButton("Rematch", "rematch", "go", true, "big go"), button("New game", action(newGame), { class: "big" })];
  return [
    has_stop && moveButton("Stop", "stop", "stop", can_stop, "big stop"),
    moveButton("Continue", "continue", "go", true, "big go"),
  ];
}

const otherButtons = (facts) => [
  moveButton("Undo", "undo", "undo", facts.can_undo),
  moveButton("Redo", "redo", "redo", facts.can_redo),
  !facts.over && button("By hand", () => rollByHand(), { symbol: "pencil", "aria-label": "Enter a roll by hand" }),
  h("a", { class: "button", href: `#game/${facts.game_id}` }, icon("tick"), "Scorecard"),
  oddsButton(),
  !facts.over && button("New game", action(newGame), { symbol: "plus" }),
];

export function controls() {
  const element = h("section", { class: "controls", "aria-label": "Controls" });

  function show(state) {
    const { game_id, has_stop, can_stop, can_undo, can_redo } = state;
    const can_hand_over = state.can_hand_over || (state.question?.kind === "too_many" && can_stop);
    const facts = { game_id, over: !state.player, has_stop, can_stop, can_undo, can_redo, can_hand_over };
    update(element, [facts, store.paired, chosen("odds")], () => {
      if (!store.paired) return h("div", { class: "row" }, button("Pair to play along", pair, { class: "primary" }), oddsButton());
      return [
        h("div", { class: "row main" }, mainButtons(facts)),
        h("div", { class: "row small" }, otherButtons(facts)),
        can_hand_over && moveButton("That was the next player's roll", "next-players-roll", "next", true, "wide"),
      ];
    });
  }
  return { element, show };
}
