// The stage: the turn's banner, the dice just rolled or the question about them, and what the turn has come to.

import { diceRow, die } from "./dice.js";
import { button, h, update } from "./dom.js";
import { fitted } from "./fit.js";
import { heldDice, isHand } from "./held.js";
import { advice } from "./odds.js";
import { questionView } from "./question.js";
import { rollResult, thrownDice, waysToRollOn } from "./roll.js";
import { takeOffer } from "./scoresheet.js";
import { chosen, store } from "./store.js";
import { tallyLine } from "./tally.js";
import { turnBanner } from "./turn.js";
import { msg } from "./words.js";

const CONFETTI = 36;

export function stage(forTv, signal) {
  const turn = turnBanner(signal);
  const hand = heldDice();
  const [dice, result, offers] = [h("div"), h("div", { class: "result-lines" }), h("div", { class: "offers" })];
  const [odds, tally] = [h("p", { class: "odds" }), h("div", { class: "tally" })];
  const party = h("div", { class: "party", "aria-hidden": true });
  const middle = fitted("middle", signal, dice, hand.element, result, offers, odds);
  const element = h("section", { class: "stage", "aria-label": msg("This turn") }, party, turn.element, middle, tally);

  /** @param {State} state */
  function show(state) {
    const { player, winners, animals, roll, question, outcome, revision, game_id } = state;
    const tappable = !forTv && store.paired;
    element.dataset.animal = animals[player ?? winners[0]] ?? "cat";
    turn.show(state);
    hand.show(state, tappable);
    // A roll's dice tumble in, so they are drawn again only when they themselves change.
    const ofDice = question ? [question, revision] : [game_id, roll ?? state.dice, state.table];
    update(dice, [ofDice, tappable], () => diceOnShow(state, tappable));
    update(
      result,
      [game_id, roll, outcome, state.ways, !question],
      () => roll && !question && [rollResult(state), waysToRollOn(state)],
    );
    update(offers, [otherOffers(state), tappable], () => tappable && otherOffers(state).map(offerButton));
    update(odds, [revision, chosen("odds")], () => chosen("odds") && player && !question && advice(state, forTv));
    update(tally, [game_id, revision, animals, tappable], () => !question && tallyLine(state, tappable));
    update(party, [game_id, winners], () => winners.length > 0 && confetti(Object.values(animals)));
  }
  return { element, show };
}

/** @param {State} state */
function diceOnShow(state, tappable) {
  if (state.question) return questionView(state, tappable);
  if (state.roll) return !isHand(state) && thrownDice(state, tappable);
  return diceRow(Array.from({ length: state.dice || 2 }, () => die(0)));
}

/** @param {State} state The rulebook's moves that fill no box of the sheet. */
function otherOffers({ sheets, player, offers }) {
  const onSheet = (sheets[player] ?? []).map(({ key }) => key);
  return offers.filter(({ what }) => !what || !onSheet.includes(what));
}

const offerButton = (offer) =>
  button(msg("{rule}: {meaning}", { rule: offer.label, meaning: offer.points }), takeOffer(offer));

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
