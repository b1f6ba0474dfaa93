// The camera's card and the two that follow it: calibrating, and teaching unusual dice.

import { areaEditor } from "./area.js";
import { action, confirm, toast } from "./dialogs.js";
import { die } from "./dice.js";
import { button, card, diceCount, h, icon, update } from "./dom.js";
import { get, send } from "./server.js";
import { pageWords } from "./wording.js";

const POLL_MS = 1000;
const FACE_NAMES = ["ones", "twos", "threes", "fours", "fives", "sixes"];

export const finding = (status, text, more) =>
  h("li", { class: status }, icon({ ok: "tick", skip: "next", fail: "close" }[status] ?? "warn"), h("span", {}, text, more && h("small", {}, more)));

export function calibrationCards(signal) {
  const [calibrating, teaching] = [h("div", { class: "stack" }), h("div", { class: "stack" })];
  const area = areaEditor((corners) => step("set-area", { area: corners }), signal);

  async function step(name, details) {
    const status = await send("/ui/calibration", { step: name, ...details });
    show(status);
    if (name === "teach") toast(`Learnt from ${diceCount(status.result)}.`);
    if (name === "finish-teaching") toast(status.result);
  }
  const stepButton = (label, name, attributes, details) => button(label, action(() => step(name, details)), attributes);

  function show(status) {
    area.show(status);
    update(calibrating, status, () => calibrationView(status, stepButton, reset));
    update(teaching, status, () => teachingView(status, stepButton));
  }
  const reset = action(async () => {
    const what = h("p", {}, "dicecam forgets the tray, the playing area and the dice that it was taught. Games are kept.");
    if (await confirm("Forget the calibration?", what, "Forget it")) await step("reset");
  });

  (async () => {
    while (!signal.aborted) {
      await get("/ui/calibration", signal).then(show, ({ message }) => update(calibrating, message, () => h("p", {}, message)));
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  })();

  return [
    card(["Camera", h("small", {}, "Point it down at the tray from about 30 cm, until a few dice are read here. Dice outside the dashed playing area are ignored.")], area.elements),
    card("Calibration", calibrating),
    card("Teach your dice", teaching),
  ];
}

function calibrationView({ stage, recalibrating, message, throws, throws_wanted, findings, advice }, stepButton, reset) {
  if (stage === "teaching") return h("p", {}, "Waiting until the teaching is over.");
  return [
    h(
      "div",
      { class: "row even" },
      recalibrating
        ? stepButton("Cancel calibrating", "cancel-recalibrating", { "data-key": "calibrate" })
        : stepButton(stage === "calibrated" ? "Calibrate again" : "Calibrate", "recalibrate", { "data-key": "calibrate" }),
      button("Forget the calibration", reset),
    ),
    h("p", {}, pageWords(message)),
    stage === "learning" && h("progress", { value: throws, max: throws_wanted, "aria-label": "Throws seen" }),
    h("ul", { class: "findings" }, findings.map((text) => finding("ok", text)), advice.map((text) => finding("warn", pageWords(text)))),
  ];
}

function teachingView({ stage, message, face, shown, taught }, stepButton) {
  if (stage !== "teaching") {
    const why = "For dice with numerals, hearts or a logo, that dicecam keeps asking about. It takes a minute.";
    return [h("p", {}, why, taught > 0 && ` It knows ${diceCount(taught)} that you showed it.`), stepButton("Start teaching", "start-teaching")];
  }
  return [
    h("div", { class: "lesson", role: "status" }, face && die(face), h("p", {}, message)),
    h("progress", { value: shown.filter(Boolean).length, max: shown.length, "aria-label": "Faces shown" }),
    face && stepButton(`These are all ${FACE_NAMES[face - 1]}`, "teach", { class: "primary", "data-key": "teach" }, { face }),
    h("div", { class: "row" }, stepButton("Cancel teaching", "cancel-teaching"), stepButton("Finish", "finish-teaching", { class: !face && "primary" })),
  ];
}
