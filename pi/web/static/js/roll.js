// The dice of the latest roll, and what they came to.

import { diceRow, die, placesOf, smallDice } from "./dice.js";
import { h, unseen } from "./dom.js";
import { isHand } from "./held.js";
import { mendRoll } from "./mend.js";
import { msg } from "./words.js";

const MOST_TERMS = 10; // in a sum that is written out

/** @param {State} state */
export function thrownDice({ roll, table, game_id }, tappable) {
  const kept = placesOf(table.kept, roll.values);
  const dice = roll.values.map((value, index) => {
    const face = die(value, { dead: roll.dead[index] });
    const attributes = {
      class: ["thrown", roll.dead[index] && "dropped", kept.includes(index) && "kept"],
      "--order": index / roll.values.length,
    };
    if (!tappable) return h("span", attributes, face);
    const onclick = () => mendRoll(game_id, roll, index);
    return h(
      "button",
      { ...attributes, type: "button", "data-key": `die ${index}`, onclick },
      unseen(msg("Mend this die:")),
      face,
    );
  });
  return diceRow(dice, roll.effect);
}

export const equation = (terms, total) => [terms.join(" + "), " = ", h("strong", {}, total)];

/** @param {State} state */
export function rollResult(state) {
  const { roll, outcome, summary } = state;
  if (isHand(state)) return outcome?.words && h("p", { class: "words" }, outcome.words);
  const words = outcome?.words || (!summary && roll.words);
  if (words) return h("p", { class: "words" }, words);
  const isLongSum = roll.values.length > 6 && roll.values.length <= MOST_TERMS;
  return h("p", { class: ["sum", roll.effect, isLongSum && "long"] }, sum(roll));
}

/** @param {Roll} roll The arithmetic is written out for children who are learning to add. */
function sum({ values, dead, points, effect, round, name }) {
  if (round === 0) return h("strong", {}, values[0]);
  if (effect === "crash") return h("strong", {}, msg("Crash!"));
  if (effect === "bust") return h("strong", {}, msg("Bust!"));
  if (effect === "overshoot") return msg("Too many!");
  const live = values.filter((_, index) => !dead[index]);
  if (!live.length) return values.length > 1 ? msg("All dead!") : msg("Dead!");
  if (!points) return msg("No points");
  const added = !name && live.reduce((total, value) => total + value, 0) === points;
  if (added) return live.length > 1 && live.length <= MOST_TERMS ? equation(live, points) : h("strong", {}, points);
  const called = name && [msg("{roll}!", { roll: name[0].toUpperCase() + name.slice(1) }), " "];
  return [called, h("strong", {}, points > 0 ? `+${points}` : `−${-points}`)];
}

/** @param {State} state In Farkle nobody tells the tray what they keep, so each choice is spelled out. */
export function waysToRollOn({ ways }) {
  if (ways.length < 2) return null;
  const way = ({ count, kept, total }) =>
    h("li", {}, h("span", {}, msg("Throw {count}:", { count })), " ", smallDice(kept), " ", h("strong", {}, total));
  return h(
    "div",
    { class: "ways" },
    h("p", {}, msg("How many you throw decides what is set aside.")),
    h("ul", {}, ways.map(way)),
  );
}
