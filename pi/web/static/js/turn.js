// The banner over the stage: whose turn it is and what to do, or who has won.

import { animal, h, isLong, named, picture, update } from "./dom.js";
import { fitted } from "./fit.js";
import { msg, plural } from "./words.js";

export function turnBanner(signal) {
  const [portrait, lines] = [h("div", { class: "portrait" }), h("div")];

  /** @param {State} state */
  function show(state) {
    const { player, winners, animals, scores } = state;
    const kind = animals[player ?? winners[0]];
    update(portrait, [player, winners, kind], () => [
      winners.length > 0 && picture("crown", "crown"),
      kind && animal(kind),
    ]);
    update(lines, [player, winners, scores[winners[0]], state.title, prompt(state)], () =>
      winners.length ? whoWon(state) : whoseTurn(state),
    );
  }
  return { element: h("div", { class: "turn" }, portrait, fitted("says", signal, lines)), show };
}

/** @param {State} state */
function urgentPrompt({ question, stop_waiting, stop_wins, stop_ties, offers }) {
  if (question)
    return stop_waiting ? msg("Stop is waiting. First answer this.") : msg("Wait! This roll is not scored yet.");
  if (stop_waiting) return msg("Stopping after this roll…");
  if (offers.length) return null; // Stop is one of several ways to end the turn, so the player is left to choose
  if (stop_ties) return msg("Stop to share the win, or roll on.");
  return stop_wins ? msg("Stop to win!") : null;
}

/** @param {State} state */
function prompt(state) {
  const { dice, roll_off, needs_continue, can_stop, offer } = state;
  const urgent = urgentPrompt(state);
  if (urgent) return urgent;
  if (roll_off) return msg("Roll one die. The highest starts.");
  if (offer) return msg("{label}, {points}? Stop takes it, and Continue shows the next.", offer);
  if (needs_continue && dice) return msg("Press Continue to roll again, or Stop.");
  if (state.prompt) return state.prompt;
  return can_stop
    ? plural("Roll {n} die, or stop", "Roll {n} dice, or stop", dice)
    : plural("Roll {n} die", "Roll {n} dice", dice);
}

/** The words round a name are in spans, so that only the name is cut short. */
function headline(names, parts) {
  const spans = parts.flat(Infinity).map((part) => (typeof part === "string" ? part && h("span", {}, part) : part));
  return h("h2", { class: [isLong(names.join("")) && "long", names.length > 1 && "shared"] }, spans);
}

/** @param {State} state */
const whoseTurn = (state) => [
  state.player
    ? headline([state.player], msg("{name}'s turn", { name: named(state.player) }))
    : h("h2", {}, state.title),
  h("p", { class: urgentPrompt(state) && "urgent" }, prompt(state)),
];

/** @param {State} state */
function whoWon({ winners, scores }) {
  const names = winners.map((name, index) => [index > 0 && " & ", named(name)]);
  return [
    headline(winners, plural("{names} wins!", "{names} share the win!", winners.length, { names })),
    h("p", {}, plural("{n} point", "{n} points", scores[winners[0]])),
  ];
}
