// The buttons on a paired phone. Each keeps its place, whatever the game does.

import { action } from "./dialogs.js";
import { button, h, icon, update } from "./dom.js";
import { rollByHand } from "./hand.js";
import { handOver, onlyOnShow } from "./handover.js";
import { move } from "./moves.js";
import { newGame } from "./newgame.js";
import { pair } from "./pairing.js";
import { chosen, store, toggle } from "./store.js";
import { pauseTaps } from "./taps.js";
import { msg } from "./words.js";

// A button that can't be used is dimmed but still answers, since the refusal says why.
const moveButton = (label, name, symbol, allowed, className) =>
  button(
    label,
    action(() => move(name)),
    { symbol, class: className, "aria-disabled": !allowed },
  );

const oddsButton = () => button(msg("Odds"), () => toggle("odds"), { symbol: "chart", "aria-pressed": chosen("odds") });

/** As on the tray, it is Continue that becomes Rematch: a late Stop must not wipe a win off the screen. */
const mainButtons = ({ over, has_stop, can_stop, stop_waiting }) => [
  has_stop &&
    moveButton(msg("Stop"), "stop", "stop", can_stop || stop_waiting, ["big stop", stop_waiting && "waiting-stop"]),
  over
    ? moveButton(msg("Rematch"), "rematch", "go", true, "big go")
    : moveButton(msg("Continue"), "continue", "go", true, "big go"),
];

const otherButtons = (facts) => [
  moveButton(msg("Undo"), "undo", "undo", facts.can_undo),
  moveButton(msg("Redo"), "redo", "redo", facts.can_redo),
  button(msg("By hand"), () => rollByHand(), {
    symbol: "pencil",
    "aria-label": msg("Enter a roll by hand"),
    disabled: facts.over,
  }),
  h("a", { class: "button", href: `#game/${facts.game_id}`, "data-key": "scorecard" }, icon("tick"), msg("Scorecard")),
  oddsButton(),
  button(msg("New game"), action(newGame), { symbol: "plus" }),
];

function handOverLabel(state) {
  if (!state.hand_overs.length) return null;
  return onlyOnShow(state) ? msg("That was the next player's roll") : msg("A roll was the next player's…");
}

export function controls() {
  const element = h("section", { class: "controls", "aria-label": msg("Controls") });
  let wasOver = null;

  function show(state) {
    const { game_id, has_stop, can_undo, can_redo, stop_waiting } = state;
    const can_stop = state.can_stop || Boolean(state.offer);
    const facts = { game_id, over: state.winners.length > 0, has_stop, can_stop, can_undo, can_redo, stop_waiting };
    const label = handOverLabel(state);
    if (wasOver === false && facts.over) pauseTaps();
    wasOver = facts.over;
    update(element, [facts, label, store.paired, chosen("odds")], () => {
      if (!store.paired)
        return h("div", { class: "row" }, button(msg("Pair to play along"), pair, { class: "primary" }), oddsButton());
      return [
        // The controls stand on the bottom of the screen, so what comes and goes is on top.
        label && button(label, action(handOver), { symbol: "next", class: "hand-over" }),
        h("div", { class: "row main" }, mainButtons(facts)),
        h("div", { class: "row small" }, otherButtons(facts)),
      ];
    });
  }
  return { element, show };
}
