// Whose turn it is, the dice just rolled, and what they came to.

import { die } from "./dice.js";
import { animal, fill, h, isLong, named, picture, unseen, update } from "./dom.js";
import { mendRoll } from "./mend.js";
import { questionView } from "./question.js";
import { get } from "./server.js";
import { chosen, store } from "./store.js";
import { msg, plural } from "./words.js";

const CONFETTI = 36;

export function stage(forTv) {
  const turn = h("div", { class: "turn" });
  const middle = h("div", { class: "middle" });
  const tally = h("div", { class: "tally" });
  const odds = h("p", { class: "odds" });
  const party = h("div", { class: "party", "aria-hidden": true });
  const element = h("section", { class: "stage", "aria-label": msg("This turn") }, party, turn, middle, tally, odds);

  function show(state) {
    const { player, winners, animals, dice, roll, question } = state;
    const tappable = !forTv && store.paired;
    element.dataset.animal = animals[player ?? winners[0]];
    update(turn, [player, winners, animals, prompt(state)], () => (player ? whoseTurn(state) : whoWon(state)));
    update(middle, [state.game_id, roll ?? dice, question, tappable, animals], () => {
      if (question) return questionView(state, tappable);
      return roll ? rollView(state, tappable) : h("div", { class: "dice" }, Array.from({ length: dice }, () => die(0)));
    });
    update(tally, [player, state.turn_total, state.dead_dice, dice, state.has_stop, state.roll_off, !question], () =>
      player && state.has_stop && !state.roll_off && !question && turnTally(state),
    );
    update(party, [state.game_id, winners], () => winners.length > 0 && confetti(Object.values(animals)));
    update(odds, [state.revision, chosen("odds")], () => chosen("odds") && advice());
  }
  return { element, show };
}

function prompt({ dice, question, roll_off, stop_waiting, needs_continue, can_stop, stop_wins }) {
  if (question && stop_waiting) return msg("Stop is waiting. First answer this.");
  if (question) return msg("Wait! This roll is not scored yet.");
  if (roll_off) return msg("Roll one die. The highest starts.");
  if (stop_waiting) return msg("Stopping after this roll…");
  if (stop_wins) return msg("Stop to win!");
  if (needs_continue) return msg("Press Continue to roll again, or Stop.");
  return can_stop ? plural("Roll {n} die, or stop", "Roll {n} dice, or stop", dice) : plural("Roll {n} die", "Roll {n} dice", dice);
}

/** The words round the name are in spans, so that only the name is cut short. */
const headline = (text, parts) =>
  h("h2", { class: isLong(text) && "long" }, parts.flat(Infinity).map((part) => (typeof part === "string" ? part && h("span", {}, part) : part)));

const whoseTurn = (state) => [
  animal(state.animals[state.player]),
  h("div", {}, headline(state.player, msg("{name}'s turn", { name: named(state.player) })), h("p", { class: (state.stop_waiting || (state.stop_wins && !state.question)) && "urgent" }, prompt(state))),
];

function whoWon({ winners, animals, scores }) {
  const names = winners.map((name, index) => [index > 0 && " & ", named(name)]);
  return [
    h("span", { class: "crowned" }, picture("crown", "crown"), animal(animals[winners[0]])),
    h(
      "div",
      {},
      headline(winners.join(" & "), plural("{names} wins!", "{names} share the win!", winners.length, { names })),
      h("p", {}, plural("{n} point", "{n} points", scores[winners[0]])),
    ),
  ];
}

function rollView(state, tappable) {
  const { roll } = state;
  const faces = roll.values.map((value, index) => {
    const face = die(value, { dead: roll.dead[index] });
    const attributes = { class: ["thrown", roll.dead[index] && "dropped"], "--order": index };
    if (!tappable) return h("span", attributes, face);
    const onclick = () => mendRoll(state.game_id, roll, index);
    const asButton = { ...attributes, type: "button", "data-key": `die ${index}`, onclick };
    return h("button", asButton, unseen(msg("Mend this die:")), face);
  });
  return h(
    "div",
    { class: ["roll", roll.effect], "data-animal": state.animals[roll.player] },
    h("div", { class: "dice" }, faces),
    h("p", { class: "sum" }, sum(roll, state.has_stop)),
    h("p", { class: "outcome" }, animal(state.animals[roll.player]), h("span", {}, outcome(roll, state.has_stop))),
  );
}

const equation = (terms, total) => [terms.join(" + "), " = ", h("strong", {}, total)];

/** The roll's arithmetic, written out for children who are learning to add. */
function sum({ values, dead, points, effect, round }, addsPips) {
  if (round === 0) return h("strong", {}, values[0]);
  if (effect === "crash") return h("strong", {}, msg("Crash!"));
  if (effect === "bust") return h("strong", {}, msg("Bust!"));
  if (effect === "overshoot") return msg("Too many!");
  const live = values.filter((_, index) => !dead[index]);
  if (!live.length) return values.length > 1 ? msg("All dead!") : msg("Dead!");
  if (!points) return msg("No points");
  const added = live.reduce((total, value) => total + value, 0) === points;
  if (addsPips && added && live.length > 1) return equation(live, points);
  const double = !addsPips && values.length === 2 && values[0] === values[1];
  return [double && [msg("Double {face}!", { face: values[0] }), " "], h("strong", {}, `+${points}`)];
}

function outcome({ player, round, effect, points, turn_total, banked, score }, collects) {
  const name = named(player);
  if (round === 0) return msg("{name} rolled to start", { name });
  if (effect === "crash") return msg("{name} is back at {score}", { name, score });
  if (effect === "bust") return msg("{name} loses this turn's points", { name });
  if (effect === "overshoot") return msg("{name} must land exactly, and stays on {score}", { name, score });
  if (banked === null) return points && turn_total > points ? [name, ": ", equation([turn_total - points, points], turn_total)] : msg("{name} rolled", { name });
  if (!banked) return msg("{name} stays on {score}", { name, score });
  const gain = collects ? msg("{name} banks {banked}", { name, banked }) : msg("{name} scores {banked}", { name, banked });
  return score === banked ? gain : [collects ? gain : name, ": ", equation([score - banked, banked], score)];
}

function turnTally({ turn_total, dice, dead_dice }) {
  const left = Array.from({ length: dice + dead_dice }, (_, index) => die(0, { dead: index >= dice }));
  return [
    h("p", {}, h("span", { class: "left" }, left), plural("{n} die left", "{n} dice left", dice)),
    h("p", {}, msg("This turn"), " ", h("strong", {}, turn_total)),
  ];
}

function advice() {
  const line = h("span");
  get("/ui/odds").then(({ advice }) => fill(line, advice?.text), () => fill(line));
  return line;
}

function confetti(animals) {
  return Array.from({ length: CONFETTI }, (_, index) =>
    h("i", {
      "data-animal": [...animals, "cat", "pig", "frog", "whale"][index % (animals.length + 4)],
      "--across": `${(index * 37) % 100}%`,
      "--down": `${(index * index * 13) % 100}%`,
      "--turn": `${index * 47}deg`,
      "--order": (index * 7) % 12,
    }),
  );
}
