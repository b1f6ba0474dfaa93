// The dice on the stage, and what they came to, told from the roll's Effect and the rulebook's Table.

import { action } from "./dialogs.js";
import { die } from "./dice.js";
import { animal, button, h, named, unseen } from "./dom.js";
import { mendRoll } from "./mend.js";
import { move } from "./moves.js";
import { msg } from "./words.js";

export function rollView(state, tappable) {
  const { roll, table } = state;
  // Some of the dice that show are then from earlier rolls, or a tap is needed to hold them.
  const asHand = table.may_keep || roll.showing.length > roll.values.length;
  const words = roll.ending || (!asHand && roll.words);
  return h(
    "div",
    { class: ["roll", roll.effect], "data-animal": state.animals[roll.player] },
    h(
      "div",
      { class: ["dice", roll.values.length > 6 && "many"] },
      asHand ? hand(state, tappable) : thrown(state, tappable),
    ),
    words ? h("p", { class: "words" }, words) : !asHand && h("p", { class: "sum" }, sum(roll)),
    roll.player &&
      (!asHand || roll.banked !== null) &&
      h("p", { class: "outcome" }, animal(state.animals[roll.player]), h("span", {}, outcome(roll))),
    asHand &&
      tappable &&
      button(msg("Mend a die"), () => mendRoll(state.game_id, roll, 0), { symbol: "pencil", class: "aside" }),
  );
}

/** The places among `values` of the `kept` faces. Of dice that are alike, the `preferred` come first. */
function placesOf(kept, values, preferred = []) {
  const free = [...new Set([...preferred, ...values.keys()])];
  return kept.flatMap((face) => {
    const at = free.findIndex((place) => values[place] === face);
    return at < 0 ? [] : free.splice(at, 1);
  });
}

function thrown({ roll, table, game_id }, tappable) {
  const kept = placesOf(table.kept, roll.values);
  return roll.values.map((value, index) => {
    const face = die(value, { dead: roll.dead[index] });
    const attributes = {
      class: ["thrown", roll.dead[index] && "dropped", kept.includes(index) && "kept"],
      "--order": index,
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
}

let tapped = []; // the game knows which faces are held, but not which of two 3s was tapped

function hand({ roll, table }, tappable) {
  const showing = table.showing.length ? table.showing : roll.showing;
  const kept = placesOf(table.kept, showing, tapped);
  return showing.map((value, index) => {
    const held = kept.includes(index);
    const attributes = { class: ["in-hand", held && "kept"] };
    if (!(tappable && table.may_keep)) return h("span", attributes, die(value));
    const onclick = action(() => {
      tapped = held ? kept.filter((place) => place !== index) : [...kept, index];
      return move("keep", { values: tapped.map((place) => showing[place]) });
    });
    const asButton = { type: "button", "data-key": `die ${index}`, "aria-pressed": held, onclick };
    return h("button", { ...attributes, ...asButton }, unseen(msg("Hold this die:")), die(value));
  });
}

const equation = (terms, total) => [terms.join(" + "), " = ", h("strong", {}, total)];

/** The roll's arithmetic, written out for children who are learning to add. */
function sum({ values, dead, points, effect, round, name }) {
  if (round === 0) return h("strong", {}, values[0]);
  if (effect === "crash") return h("strong", {}, msg("Crash!"));
  if (effect === "bust") return h("strong", {}, msg("Bust!"));
  if (effect === "overshoot") return msg("Too many!");
  const live = values.filter((_, index) => !dead[index]);
  if (!live.length) return values.length > 1 ? msg("All dead!") : msg("Dead!");
  if (!points) return msg("No points");
  const added = live.reduce((total, value) => total + value, 0) === points;
  if (added && live.length > 1 && !name) return equation(live, points);
  return [
    name && [msg("{roll}!", { roll: name[0].toUpperCase() + name.slice(1) }), " "],
    h("strong", {}, `+${points}`),
  ];
}

function outcome({ player, round, effect, points, turn_total, banked, score, collected }) {
  const name = named(player);
  if (round === 0) return msg("{name} rolled to start", { name });
  if (effect === "crash") return msg("{name} is back at {score}", { name, score });
  if (effect === "bust") return msg("{name} loses this turn's points", { name });
  if (effect === "overshoot") return msg("{name} must land exactly, and stays on {score}", { name, score });
  if (banked === null)
    return points && turn_total > points
      ? [name, ": ", equation([turn_total - points, points], turn_total)]
      : msg("{name} rolled", { name });
  if (!banked) return msg("{name} stays on {score}", { name, score });
  const gain = collected
    ? msg("{name} banks {banked}", { name, banked })
    : msg("{name} scores {banked}", { name, banked });
  return score === banked ? gain : [collected ? gain : name, ": ", equation([score - banked, banked], score)];
}
