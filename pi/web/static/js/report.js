// Saving a roll that went wrong as a file, with what the player says was right.

import { action, sheet, toast } from "./dialogs.js";
import { die, facePicker } from "./dice.js";
import { button, fill, h } from "./dom.js";
import { request } from "./server.js";
import { msg } from "./words.js";

const MOST_DICE = 40;
const DOWNLOAD_MS = 60000;

/** `which` names the roll: by its `picture`, or as the event so far `back`, where 0 is a missed throw. */
export const reportButton = (which) => button(msg("Report this roll"), () => reportRoll(which));

function reportRoll(which) {
  const { body, close } = sheet(msg("Report this roll"));
  const entered = h("div", { class: "dice small" });
  const values = [];
  const redraw = () => fill(entered, values.length ? values.map((value) => die(value)) : die(0));

  const save = action(async (right) => {
    if (right.values?.length === 0) return toast(msg("Tap each face that the thrown dice really showed."), true);
    const response = await request("/ui/reports", { method: "POST", body: JSON.stringify({ ...which, ...right }) });
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: "dicecam-report.zip" }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
    toast(msg("The report is saved on this device. The score has not changed."));
    close();
  });

  redraw();
  fill(
    body,
    h("p", {}, msg("Tap each face that the thrown dice really showed.")),
    entered,
    h(
      "div",
      { "data-keypad": true },
      facePicker(msg("Faces"), (face) => values.length < MOST_DICE && (values.push(face), redraw())),
    ),
    h(
      "div",
      { class: "row" },
      button(msg("Take one back"), () => (values.pop(), redraw())),
      button(msg("Save the report"), () => save({ values }), { class: "primary" }),
    ),
    h(
      "div",
      { class: "row" },
      button(msg("It was no roll"), () => save({ instead: "nothing" })),
      button(msg("It should have asked"), () => save({ instead: "question" })),
    ),
    h(
      "p",
      { class: "soft" },
      msg("The file holds a few seconds of the camera's view, and no names. It is sent nowhere."),
    ),
  );
}
