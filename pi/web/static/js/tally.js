// The strip under the dice: how the turn stands or, once it has ended, what it came to.

import { die, smallDice } from "./dice.js";
import { animal, button, h, named, unseen } from "./dom.js";
import { isHand } from "./held.js";
import { mendRoll } from "./mend.js";
import { equation } from "./roll.js";
import { msg, plural } from "./words.js";

/** @param {State} state */
export function tallyLine(state, tappable) {
  const { roll, outcome, game_id } = state;
  const mend = () => mendRoll(game_id, roll, 0);
  // A tap on a die of a hand holds it, so mending needs a button of its own.
  const mender = tappable && isHand(state) && button(msg("Mend a die"), mend, { symbol: "pencil" });
  return [outcome ? outcomeLine(state) : roll && state.player && turnSoFar(state), mender];
}

/** @param {Outcome} outcome */
function outcomeWords({ kind, player, points, score }) {
  const name = named(player);
  if (kind === "started") return msg("{name} rolled to start", { name });
  if (kind === "rolled") return msg("{name} rolled", { name });
  if (kind === "back") return msg("{name} is back at {score}", { name, score });
  if (kind === "bust") return msg("{name} loses this turn's points", { name });
  if (kind === "overshoot") return msg("{name} must land exactly, and stays on {score}", { name, score });
  if (kind === "stays") return msg("{name} stays on {score}", { name, score });
  const gain =
    kind === "banked"
      ? msg("{name} banks {banked}", { name, banked: points })
      : msg("{name} scores {banked}", { name, banked: points });
  return score === points ? gain : [kind === "banked" ? gain : name, ": ", equation([score - points, points], score)];
}

/** @param {State} state */
function outcomeLine({ outcome, animals }) {
  const kind = animals[outcome.player];
  return h("p", { class: "outcome", "data-animal": kind }, animal(kind), h("span", {}, outcomeWords(outcome)));
}

/** @param {State} state */
function turnSoFar(state) {
  const { rolls, most_rolls, roll, turn_total } = state;
  if (isHand(state)) {
    const dots = Array.from({ length: most_rolls }, (_, index) => h("i", { class: index < rolls && "used" }));
    return (
      most_rolls &&
      h("p", { class: "rolls" }, dots, msg("Roll {number} of {most}", { number: rolls, most: most_rolls }))
    );
  }
  const adds = roll.points > 0 && turn_total > roll.points && !roll.words;
  const total = adds ? equation([turn_total - roll.points, roll.points], turn_total) : h("strong", {}, turn_total);
  return [diceInPlay(state), h("p", { class: "total" }, msg("This turn"), " ", total)];
}

/** @param {State} state */
function diceInPlay({ set_aside, ways, dice, dead_dice }) {
  if (ways.length)
    return h(
      "p",
      { class: "aside" },
      set_aside.length > 0 && [h("span", {}, msg("Set aside")), " ", set_aside.map(smallDice)],
    );
  const left = Array.from({ length: dice + dead_dice }, (_, index) => die(0, { dead: index >= dice }));
  return h("p", { class: "left" }, left, unseen(plural("{n} die left", "{n} dice left", dice)));
}
