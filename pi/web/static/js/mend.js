// Mending a misread die beside the picture of its roll.

import { action, sheet, toast } from "./dialogs.js";
import { diceRow, die, facePicker } from "./dice.js";
import { button, fill, h, named, unseen, update } from "./dom.js";
import { photo } from "./photo.js";
import { previewOf } from "./preview.js";
import { reportButton } from "./report.js";
import { get, send } from "./server.js";
import { guardLastTap } from "./taps.js";
import { msg } from "./words.js";

export function mendRoll(gameId, roll, tapped) {
  const { body, close, signal } = sheet(msg("What did this die show?"));
  const [view, choice, warning] = [h("div"), h("div", { class: "stack" }), h("div", { class: "stack", role: "alert" })];
  const values = [...roll.values];
  const pictureUrl = `/ui/pictures/${encodeURIComponent(roll.picture)}`;
  let index = tapped;
  let places = null;

  // The server changes nothing unless `dropping` names exactly what would be lost.
  const mend = action(async (dropping) => {
    const asked = { move: roll.number, was: roll.values, values, dropping };
    const answer = await send(`/ui/games/${encodeURIComponent(gameId)}/mend`, asked);
    if (answer.impossible) return warn(answer);
    close();
    toast(answer.changes);
  });

  function warn(preview) {
    const anyway = button(msg("Mend anyway"), () => mend(preview.impossible), { class: "danger" });
    fill(
      warning,
      h("strong", {}, msg("Nothing has changed yet.")),
      h("p", {}, msg("This mend would change more than one die:")),
      previewOf(preview),
      h("div", { class: "row" }, button(msg("Leave it"), close), anyway),
    );
    warning.scrollIntoView({ block: "nearest" });
    guardLastTap();
  }

  function choose(at) {
    index = at;
    redraw();
  }

  function pick(face) {
    values[index] = face;
    redraw();
    fill(warning);
    mend([]);
  }

  function redraw() {
    const dice = values.map((value, at) => {
      const onclick = () => choose(at);
      const attributes = {
        type: "button",
        class: "die-button",
        "data-key": `die ${at}`,
        "aria-pressed": at === index,
        onclick,
      };
      return h("button", attributes, unseen(msg("Die {number}:", { number: at + 1 })), die(value));
    });
    fill(
      choice,
      h(
        "div",
        { class: "as-read" },
        h("p", {}, roll.player && msg("{name} rolled", { name: named(roll.player) })),
        diceRow(dice, "small"),
      ),
      facePicker(msg("It really showed"), pick, values[index]),
    );
    if (places)
      update(view, index, () =>
        photo(pictureUrl, places, places.slice(index, index + 1), msg("The picture of this roll")),
      );
  }

  if (roll.picture) {
    fill(view, h("div", { class: "photo" })); // reserves the picture's space, so that the buttons don't jump
    get(`${pictureUrl}/notes`, signal)
      .catch(() => ({}))
      .then((notes) => {
        places = notes.dice ?? [];
        redraw();
      });
  }
  redraw();
  fill(body, view, choice, warning, roll.picture && reportButton({ picture: roll.picture }));
}
