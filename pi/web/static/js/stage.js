// Whose turn it is, the dice just rolled, and what they came to.

import { die } from "./dice.js";
import { animal, diceCount, fill, h, isLong, named, picture, unseen, update } from "./dom.js";
import { mendRoll } from "./mend.js";
import { questionView } from "./question.js";
import { get } from "./server.js";
import { chosen, store } from "./store.js";

const CONFETTI = 36;

export function stage(forTv) {
  const turn = h("div", { class: "turn" });
  const middle = h("div", { class: "middle" });
  const tally = h("div", { class: "tally" });
  const odds = h("p", { class: "odds" });
  const party = h("div", { class: "party", "aria-hidden": true });
  const element = h("section", { class: "stage", "aria-label": "This turn" }, party, turn, middle, tally, odds);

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
  if (question && stop_waiting) return "Stop is waiting. First answer this.";
  if (question) return "Wait! This roll is not scored yet.";
  if (roll_off) return "Roll one die. The highest starts.";
  if (stop_waiting) return "Stopping after this roll…";
  if (stop_wins) return "Stop to win!";
  if (needs_continue) return "Press Continue to roll again, or Stop.";
  return can_stop ? `Roll ${diceCount(dice)}, or stop` : `Roll ${diceCount(dice)}`;
}

const headline = (text, ...children) => h("h2", { class: isLong(text) && "long" }, children);

const whoseTurn = (state) => [
  animal(state.animals[state.player]),
  h("div", {}, headline(state.player, named(state.player), h("span", {}, "'s turn")), h("p", { class: (state.stop_waiting || (state.stop_wins && !state.question)) && "urgent" }, prompt(state))),
];

function whoWon({ winners, animals, scores }) {
  const names = winners.map((name, index) => [index > 0 && " & ", named(name)]);
  return [
    h("span", { class: "crowned" }, picture("crown", "crown"), animal(animals[winners[0]])),
    h(
      "div",
      {},
      headline(winners.join(" & "), names, h("span", {}, winners.length > 1 ? " share the win!" : " wins!")),
      h("p", {}, `${scores[winners[0]]} points`),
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
    return h("button", asButton, unseen("Mend this die: "), face);
  });
  return h(
    "div",
    { class: ["roll", roll.effect], "data-animal": state.animals[roll.player] },
    h("div", { class: "dice" }, faces),
    h("p", { class: "sum" }, sum(roll, state.has_stop)),
    h("p", { class: "outcome" }, animal(state.animals[roll.player]), h("span", {}, named(roll.player), outcome(roll, state.has_stop))),
  );
}

const equation = (terms, total) => [terms.join(" + "), " = ", h("strong", {}, total)];

/** The roll's arithmetic, written out for children who are learning to add. */
function sum({ values, dead, points, effect, round }, addsPips) {
  if (round === 0) return h("strong", {}, values[0]);
  if (effect === "crash") return h("strong", {}, "Crash!");
  if (effect === "bust") return h("strong", {}, "Bust!");
  if (effect === "overshoot") return "Too many!";
  const live = values.filter((_, index) => !dead[index]);
  if (!live.length) return values.length > 1 ? "All dead!" : "Dead!";
  if (!points) return "No points";
  const added = live.reduce((total, value) => total + value, 0) === points;
  if (addsPips && added && live.length > 1) return equation(live, points);
  const double = !addsPips && values.length === 2 && values[0] === values[1];
  return [double && `Double ${values[0]}! `, h("strong", {}, `+${points}`)];
}

function outcome({ round, effect, points, turn_total, banked, score }, collects) {
  if (round === 0) return " rolled to start";
  if (effect === "crash") return ` is back at ${score}`;
  if (effect === "bust") return " loses this turn's points";
  if (effect === "overshoot") return ` must land exactly, and stays on ${score}`;
  if (banked === null) return points && turn_total > points ? [": ", equation([turn_total - points, points], turn_total)] : " rolled";
  if (!banked) return ` stays on ${score}`;
  if (score === banked) return ` ${collects ? "banks" : "scores"} ${banked}`;
  return [collects && ` banks ${banked}`, ": ", equation([score - banked, banked], score)];
}

function turnTally({ turn_total, dice, dead_dice }) {
  const left = Array.from({ length: dice + dead_dice }, (_, index) => die(0, { dead: index >= dice }));
  return [
    h("p", {}, h("span", { class: "left" }, left), `${diceCount(dice)} left`),
    h("p", {}, "This turn ", h("strong", {}, turn_total)),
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
