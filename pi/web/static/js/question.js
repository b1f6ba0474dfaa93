// A roll that is in doubt: why, which die, and the ways to answer.

import { action, sheet } from "./dialogs.js";
import { die, facePicker } from "./dice.js";
import { button, fill, h, unseen } from "./dom.js";
import { move } from "./moves.js";
import { photo } from "./photo.js";
import { reportButton } from "./report.js";
import { store, watch } from "./store.js";
import { msg } from "./words.js";

const pictureOf = ({ id, dice, has_picture }, ringed) =>
  has_picture && store.paired && photo(`/ui/question.jpg?${id}`, dice, ringed, msg("The roll in question"));

export function questionView({ question }, tappable) {
  const faces = question.dice.map((read, index) => {
    const face = [die(read.value, { doubtful: read.doubtful }), read.doubtful && h("b", { "aria-hidden": true }, "?")];
    if (!tappable || !question.fits) return h("span", { class: "thrown" }, face);
    const onclick = () => answerWithFace(question, index);
    return h("button", { type: "button", class: "thrown", onclick }, unseen(msg("Correct this die:")), face);
  });
  return h(
    "div",
    { class: "question" },
    h("p", { class: "reason" }, question.reason),
    pictureOf(
      question,
      question.dice.filter(({ doubtful }) => doubtful),
    ),
    h("div", { class: "dice small" }, faces),
    tappable && (question.keeps.length ? whichKept(question) : question.acceptable && scoreIt()),
  );
}

const scoreIt = () =>
  button(
    msg("That's right, score it"),
    action(() => move("continue")),
    { class: "primary" },
  );

const whichKept = ({ keeps }) =>
  h(
    "div",
    { class: "keeps" },
    keeps.map((values) =>
      h(
        "button",
        { type: "button", onclick: action(() => move("keep", { values })) },
        unseen(msg("We kept:")),
        values.map((value) => die(value)),
      ),
    ),
  );

/** Asks about the tapped die and then about each other doubtful one, so that none is scored unseen. */
function answerWithFace(question, tapped) {
  const { body, close, signal } = sheet(msg("What does this die show?"));
  const { revision } = store.state;
  const values = question.dice.map(({ value }) => value);
  const others = [...values.keys()].filter((index) => index !== tapped && question.dice[index].doubtful);

  function ask([index, ...rest]) {
    const pick = action(async (face) => {
      values[index] = face;
      if (rest.length) ask(rest);
      else await move("roll", { values, revision });
    });
    const hint = h(
      "p",
      { role: "status" },
      index === tapped
        ? msg("This one was read as {face}.", { face: values[index] })
        : msg("And this one was read as {face}.", { face: values[index] }),
    );
    fill(
      body,
      pictureOf(question, [question.dice[index]]),
      hint,
      facePicker(msg("It really shows"), pick, values[index]),
      reportButton({ back: 1 }),
    );
  }
  ask([tapped, ...others]);
  watch(() => (store.state.revision === revision && store.state.question?.id === question.id) || close(), signal);
}
