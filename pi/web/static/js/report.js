// Saving a roll that went wrong as a file, with what the player says was right.

import { action, sheet, toast } from "./dialogs.js";
import { button, fill, h } from "./dom.js";
import { keypad } from "./keypad.js";
import { get, request } from "./server.js";
import { msg } from "./words.js";

const DOWNLOAD_MS = 60000;

/**
 * `which` names the roll: by its `picture`, or as the event so far `back`, where 0 is a missed throw.
 * The button appears only if dicecam still has that roll's frames.
 */
export function reportButton(which) {
  const element = button(msg("Report this roll"), () => reportRoll(which), { hidden: true });
  get(`/ui/reports?${new URLSearchParams(which)}`)
    .catch(() => ({ kept: false }))
    .then(({ kept }) => element.toggleAttribute("hidden", !kept));
  return element;
}

function reportRoll(which) {
  const { body, close } = sheet(msg("Report this roll"));
  const keys = keypad(() => null);

  const save = action(async (right) => {
    if (right.values?.length === 0) return toast(msg("Tap each face that the thrown dice really showed."), true);
    const response = await request("/ui/reports", { method: "POST", body: JSON.stringify({ ...which, ...right }) });
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: "dicecam-report.zip" }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
    toast(msg("The report is saved on this device. The score has not changed."));
    close();
  });

  fill(
    body,
    h("p", {}, msg("Tap each face that the thrown dice really showed.")),
    keys.element,
    h(
      "div",
      { class: "row" },
      keys.backButton,
      button(msg("Save the report"), () => save({ values: keys.values() }), { class: "primary" }),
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
