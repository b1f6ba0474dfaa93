// The buttons on a paired phone. Each keeps its place whatever the game does, and the seldom needed are under More.

import { action, sheet } from "./dialogs.js";
import { button, fill, h, icon, update } from "./dom.js";
import { rollByHand } from "./hand.js";
import { handOver } from "./handover.js";
import { move } from "./moves.js";
import { newGame } from "./newgame.js";
import { pair } from "./pairing.js";
import { peopleSheet } from "./people.js";
import { goal, rulesInUse } from "./race.js";
import { pointsTable } from "./rules.js";
import { chosen, store, toggle } from "./store.js";
import { guardControl } from "./taps.js";
import { msg } from "./words.js";

const moveButton = (label, name, symbol, className = null) =>
  button(
    label,
    action(() => move(name)),
    { symbol, class: className },
  );

/** What is seldom needed, and the rules that the game is played by. */
function moreSheet() {
  const { state, paired } = store;
  const { body, close } = sheet(state.title);
  const choice = (label, symbol, chose, attributes = {}) => {
    const onclick = action(() => {
      close();
      return chose();
    });
    return button(label, onclick, { symbol, ...attributes });
  };
  const forPaired = [
    state.has_players && choice(msg("Players"), "people", peopleSheet),
    choice(msg("Redo"), "redo", () => move("redo"), { "aria-disabled": !state.can_redo }),
    state.hand_overs.length > 0 && choice(msg("A roll was the next player's…"), "next", handOver, { class: "wide" }),
  ];
  fill(
    body,
    h(
      "div",
      { class: "more" },
      h("a", { class: "button", href: `#game/${state.game_id}` }, icon("tick"), msg("Scorecard")),
      state.has_players && choice(msg("Odds"), "chart", () => toggle("odds"), { "aria-pressed": chosen("odds") }),
      paired && forPaired,
    ),
    h("p", { class: "soft" }, [goal(state), ...rulesInUse(state)].join(" · ")),
    pointsTable(state.points),
  );
}

export function controls() {
  const element = h("section", { class: "controls", "aria-label": msg("Controls") });
  const stop = moveButton(msg("Stop"), "stop", "stop", "big stop");
  const go = moveButton(msg("Continue"), "continue", "go", "big go");
  // As on the tray, it is Continue that becomes Rematch: a late Stop must not wipe a win off the screen.
  const rematch = moveButton(msg("Rematch"), "rematch", "go", "big go");
  const undo = moveButton(msg("Undo"), "undo", "undo");
  const byHand = button(msg("By hand"), () => rollByHand(), {
    symbol: "pencil",
    "aria-label": msg("Enter a roll by hand"),
  });
  const another = button(msg("New game"), action(newGame), { symbol: "plus" });
  const more = button(msg("More"), moreSheet, { symbol: "more" });
  const pairing = button(msg("Pair to play along"), pair, { class: "primary" });

  /** @param {State} state */
  function show({ winners, has_stop, can_stop, can_undo, stop_waiting, offer }) {
    const over = winners.length > 0;
    if (over && rematch.hidden) guardControl(rematch);
    stop.hidden = !has_stop;
    go.hidden = over;
    rematch.hidden = !over;
    byHand.disabled = over;
    // A button that can't be used is dimmed but still answers, since the refusal says why.
    stop.setAttribute("aria-disabled", !(can_stop || offer || stop_waiting));
    undo.setAttribute("aria-disabled", !can_undo);
    stop.classList.toggle("waiting-stop", stop_waiting);
    update(element, store.paired, () => {
      if (!store.paired) return h("div", { class: "row" }, pairing, more);
      return [
        h("div", { class: "row main" }, stop, go, rematch),
        h("div", { class: "row small" }, undo, byHand, another, more),
      ];
    });
  }
  return { element, show };
}
