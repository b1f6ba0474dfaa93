// The version of dicecam, and updating it.

import { action, confirm } from "./dialogs.js";
import { button, h, update } from "./dom.js";
import { send } from "./server.js";
import { msg } from "./words.js";

const STEP_WORDS = {
  download: msg("Fetching the new version…"),
  packages: msg("Fetching what it needs…"),
  install: msg("Installing…"),
  check: msg("Trying it out…"),
  switch: msg("Starting the new version…"),
};
const GOOD_ENDINGS = {
  updated: msg("The update is done."),
  up_to_date: msg("This is the newest version."),
};
const BAD_ENDINGS = {
  unreachable: msg("The update could not be fetched. Check that the box's network has internet, and try again."),
  failed: msg("The update failed, so the old version is still running. Try again another day."),
  interrupted: msg("The update was interrupted, so the old version is still running. Try again."),
};

const start = action(async () => {
  const what = h("p", {}, msg("It needs internet, and takes some minutes. Games and settings are kept."));
  if (await confirm(msg("Update dicecam?"), what, msg("Update now"))) await send("/ui/update");
});

function view({ possible, status, step, steps }) {
  if (status === "running") {
    const done = Math.max(0, steps.indexOf(step));
    return [
      h("p", {}, STEP_WORDS[steps[done]]),
      h("progress", { value: done + 0.5, max: steps.length, "aria-label": msg("The update's progress") }),
      h("p", { class: "soft" }, msg("Leave the box switched on. You may close this page.")),
    ];
  }
  return [
    GOOD_ENDINGS[status] && h("p", {}, GOOD_ENDINGS[status]),
    BAD_ENDINGS[status] && h("p", { class: "trouble" }, BAD_ENDINGS[status]),
    possible && button(msg("Update"), start),
  ];
}

/** While the service restarts there is nothing new to `show`, so the last step stays on the screen. */
export function updater() {
  const version = h("p");
  const progress = h("div", { class: "stack", role: "status" });
  let sawRunning = false;
  function show(box) {
    // This page's own code is of the old version.
    if (sawRunning && box.update?.status === "updated") return location.reload();
    sawRunning = box.update?.status === "running";
    const installed = box.update?.installed;
    update(version, [box.version, installed], () => [
      msg("Version {version}", box),
      installed && h("span", { class: "soft" }, ` (${installed})`),
    ]);
    update(progress, box.update, () => box.update && view(box.update));
  }
  return { elements: [version, progress], show };
}
