// Whose turn it is, the dice just rolled, and what they came to.

import { die } from "./dice.js";
import { animal, button, fill, h, isLong, named, picture, select, update } from "./dom.js";
import { questionView } from "./question.js";
import { rollView } from "./roll.js";
import { takeOffer } from "./scoresheet.js";
import { get } from "./server.js";
import { chosen, store } from "./store.js";
import { msg, plural } from "./words.js";

const CONFETTI = 36;

export function stage(forTv) {
  const turn = h("div", { class: "turn" });
  const middle = h("div", { class: "middle" });
  const tally = h("div", { class: "tally" });
  const offers = h("div", { class: "offers" });
  const odds = h("p", { class: "odds" });
  const party = h("div", { class: "party", "aria-hidden": true });
  const element = h(
    "section",
    { class: "stage", "aria-label": msg("This turn") },
    party,
    turn,
    middle,
    offers,
    tally,
    odds,
  );

  function show(state) {
    const { player, winners, animals, dice, roll, question } = state;
    const tappable = !forTv && store.paired;
    const onSheet = (state.sheets[player] ?? []).map(({ key }) => key);
    const others = state.offers.filter(({ what }) => !what || !onSheet.includes(what));
    element.dataset.animal = animals[player ?? winners[0]] ?? "cat";
    update(turn, [player, winners, animals, state.title, prompt(state)], () =>
      winners.length ? whoWon(state) : whoseTurn(state),
    );
    update(
      offers,
      [others, tappable],
      () =>
        tappable &&
        others.map((offer) =>
          button(msg("{rule}: {meaning}", { rule: offer.label, meaning: offer.points }), takeOffer(offer)),
        ),
    );
    update(middle, [state.game_id, roll ?? dice, state.table, question, tappable, animals], () => {
      if (question) return questionView(state, tappable);
      return roll
        ? rollView(state, tappable)
        : h(
            "div",
            { class: "dice" },
            Array.from({ length: dice }, () => die(0)),
          );
    });
    const collecting = player && state.has_turn_total && !onSheet.length && !state.roll_off && !question;
    update(tally, [collecting, state.turn_total, state.dead_dice, dice], () => collecting && turnTally(state));
    update(party, [state.game_id, winners], () => winners.length > 0 && confetti(Object.values(animals)));
    update(odds, [state.revision, chosen("odds")], () => chosen("odds") && state.has_players && advice(state, forTv));
  }
  return { element, show };
}

/** Where Stop is one of several ways to end the turn, the player is left to choose. */
const stopToWin = ({ stop_wins, offers, question }) => stop_wins && !offers.length && !question;

function prompt(state) {
  const { dice, question, roll_off, stop_waiting, needs_continue, can_stop, offer } = state;
  if (question && stop_waiting) return msg("Stop is waiting. First answer this.");
  if (question) return msg("Wait! This roll is not scored yet.");
  if (roll_off) return msg("Roll one die. The highest starts.");
  if (stop_waiting) return msg("Stopping after this roll…");
  if (offer) return msg("{label}, {points}? Stop takes it, and Continue shows the next.", offer);
  if (stopToWin(state)) return msg("Stop to win!");
  if (needs_continue && dice) return msg("Press Continue to roll again, or Stop.");
  if (state.prompt) return state.prompt;
  return can_stop
    ? plural("Roll {n} die, or stop", "Roll {n} dice, or stop", dice)
    : plural("Roll {n} die", "Roll {n} dice", dice);
}

/** The words round the name are in spans, so that only the name is cut short. */
const headline = (text, parts) =>
  h(
    "h2",
    { class: isLong(text) && "long" },
    parts.flat(Infinity).map((part) => (typeof part === "string" ? part && h("span", {}, part) : part)),
  );

const whoseTurn = (state) => [
  state.player && animal(state.animals[state.player]),
  h(
    "div",
    {},
    state.player
      ? headline(state.player, msg("{name}'s turn", { name: named(state.player) }))
      : h("h2", {}, state.title),
    h("p", { class: (state.stop_waiting || stopToWin(state)) && "urgent" }, prompt(state)),
  ),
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

function turnTally({ turn_total, dice, dead_dice }) {
  const left = Array.from({ length: dice + dead_dice }, (_, index) => die(0, { dead: index >= dice }));
  return [
    h("p", {}, h("span", { class: "left" }, left), plural("{n} die left", "{n} dice left", dice)),
    h("p", {}, msg("This turn"), " ", h("strong", {}, turn_total)),
  ];
}

let aim = { turn: null, move: "" };

/** The rulebook's advice: for the offer that the player aims at in this turn, or else its own choice. */
function advice({ offers, table, game_id, player, round }, forTv) {
  const line = h("span", { role: "status" });
  const turn = `${game_id} ${player} ${round}`;
  if (aim.turn !== turn) aim = { turn, move: "" };
  let newest = 0;
  async function load() {
    const own = ++newest;
    const answer = await get(`/ui/odds?aim=${encodeURIComponent(aim.move)}`).catch(() => ({}));
    if (own === newest) fill(line, answer.advice?.text);
  }
  load();
  if (forTv || !table.may_keep || offers.length < 2) return line;
  const choice = select(
    [{ value: "", label: msg("Aim for…") }, ...offers.map(({ move, label }) => ({ value: move, label }))],
    aim.move,
  );
  choice.setAttribute("aria-label", msg("Aim for…"));
  choice.addEventListener("change", () => ((aim.move = choice.value), load()));
  return [choice, line];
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
