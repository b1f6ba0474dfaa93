// A roll that is in doubt: why, which die, and the ways to answer.

import { action, sheet } from "./dialogs.js";
import { diceRow, die, facePicker, smallDice } from "./dice.js";
import { button, fill, h, unseen } from "./dom.js";
import { rollByHand } from "./hand.js";
import { giveButton } from "./handover.js";
import { move } from "./moves.js";
import { photo } from "./photo.js";
import { reportButton } from "./report.js";
import { store, watch } from "./store.js";
import { msg, shownName } from "./words.js";

const pictureOf = ({ id, dice, has_picture }, ringed) =>
  has_picture && store.paired && photo(`/ui/question.jpg?${id}`, dice, ringed, msg("The roll in question"));

/** @param {State} state */
export function questionView(state, tappable) {
  const { question } = state;
  const faces = question.dice.map((read, index) => {
    const face = [die(read.value, { doubtful: read.doubtful }), read.doubtful && h("b", { "aria-hidden": true }, "?")];
    if (!tappable || !question.fits) return h("span", { class: "thrown" }, face);
    const onclick = () => answerWithFace(question, index);
    return h("button", { type: "button", class: "thrown", onclick }, unseen(msg("Correct this die:")), face);
  });
  const waiting = h("div", { class: "waiting-throws" }, question.waiting.map(smallDice));
  const evidence = [
    pictureOf(
      question,
      question.dice.filter(({ doubtful }) => doubtful),
    ),
    diceRow(faces, "small"),
  ];
  return h(
    "div",
    { class: "question" },
    h("p", { class: "reason" }, question.reason),
    question.waiting.length ? waiting : h("div", { class: "evidence" }, evidence),
    tappable && h("div", { class: "answers" }, answers(state)),
  );
}

/** @param {State} state */
function answers({ question, hand_overs: [offer], revision, player, counts }) {
  if (question.keeps.length) return question.keeps.map(keptButton);
  const several = question.waiting.length > 0;
  const give = offer && (several || !question.fits) && giveButton(offer, revision, several);
  if (question.acceptable) {
    const label = several ? msg("The last is {name}'s", { name: shownName(player) }) : msg("That's right, score it");
    return [
      give,
      button(
        label,
        action(() => move("continue")),
        { class: !give && "primary" },
      ),
    ];
  }
  const enter = () => rollByHand(question.dice.map(({ value }) => value));
  return [give, counts?.length !== 0 && button(msg("Enter the dice"), enter, { class: !give && "primary" })];
}

const keptButton = (values) =>
  h(
    "button",
    { type: "button", onclick: action(() => move("keep", { values })) },
    unseen(msg("We kept:")),
    smallDice(values),
  );

/** Asks about the tapped die and then about each other doubtful one, so that none is scored unseen. */
function answerWithFace(question, tapped) {
  const { body, close, signal } = sheet(msg("What does this die show?"));
  const { revision } = store.state;
  const values = question.dice.map(({ value }) => value);
  const others = [...values.keys()].filter((index) => index !== tapped && question.dice[index].doubtful);

  function ask(places) {
    const [index, ...rest] = places;
    const pick = action(async (face) => {
      values[index] = face;
      if (rest.length) ask(rest);
      else await move("roll", { values, revision });
    });
    const face = values[index];
    const hint =
      index === tapped
        ? msg("This one was read as {face}.", { face })
        : msg("And this one was read as {face}.", { face });
    fill(
      body,
      pictureOf(question, [question.dice[index]]),
      h("p", { role: "status" }, hint),
      facePicker(msg("It really shows"), pick, face),
      reportButton({ back: 1 }),
    );
  }
  ask([tapped, ...others]);
  watch(() => (store.state.revision === revision && store.state.question?.id === question.id) || close(), signal);
}
