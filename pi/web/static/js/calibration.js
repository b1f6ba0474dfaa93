// The camera's card and the two that follow it: calibrating, and teaching unusual dice.

import { areaEditor } from "./area.js";
import { action, confirm, toast } from "./dialogs.js";
import { die } from "./dice.js";
import { button, card, fill, h, icon, update } from "./dom.js";
import { poll } from "./poll.js";
import { send } from "./server.js";
import { store } from "./store.js";
import { msg, plural } from "./words.js";

const FACE_NAMES = [msg("ones"), msg("twos"), msg("threes"), msg("fours"), msg("fives"), msg("sixes")];

const noCamera = () => h("p", { class: "trouble" }, msg("This needs the camera, which sends no picture just now."));

export const finding = (status, text, more) =>
  h(
    "li",
    { class: status },
    icon({ ok: "tick", skip: "next", fail: "close" }[status] ?? "warn"),
    h("span", {}, text, more && h("small", {}, more)),
  );

export function calibrationCards(signal) {
  const [calibrating, teaching] = [h("div", { class: "stack" }), h("div", { class: "stack" })];
  const outcome = h("p", { class: "instruction", role: "status" });
  const area = areaEditor((corners) => step("set-area", { area: corners }), signal);

  async function step(name, details) {
    const status = await send("/ui/calibration", { step: name, ...details });
    show(status);
    if (name === "teach") toast(plural("Learnt from {n} die.", "Learnt from {n} dice.", status.result));
    // A lesson's outcome stays, as it may say that the dice could not be learnt, and what to try.
    fill(outcome, name === "finish-teaching" && status.result);
  }
  const stepButton = (label, name, attributes, details) =>
    button(
      label,
      action(() => step(name, details)),
      attributes,
    );

  function show(status) {
    area.show(status);
    const blind = !status.frame || Boolean(store.state?.faults.camera);
    update(calibrating, [status, blind], () => calibrationView(status, blind, stepButton, reset));
    update(teaching, [status, blind], () => teachingView(status, blind, stepButton));
  }
  const reset = action(async () => {
    const what = h(
      "p",
      {},
      msg("dicecam forgets the tray, the playing area and the dice that it was taught. Games are kept."),
    );
    if (await confirm(msg("Forget the calibration?"), what, msg("Forget it"))) await step("reset");
  });

  poll("/ui/calibration", signal, show, ({ message }) => {
    for (const part of [calibrating, teaching]) update(part, message, () => h("p", {}, message));
  });

  return [
    card(
      [
        msg("Camera"),
        h(
          "small",
          {},
          msg(
            "Point it down at the tray from about 30 cm, until a few dice are read here. Dice outside the dashed playing area are ignored.",
          ),
        ),
      ],
      area.elements,
    ),
    card(msg("Calibration"), calibrating),
    card(msg("Teach your dice"), outcome, teaching),
  ];
}

function calibrationView(
  { stage, recalibrating, message, throws, throws_wanted, findings, advice },
  blind,
  stepButton,
  reset,
) {
  if (stage === "teaching") return h("p", {}, msg("Waiting until the teaching is over."));
  if (blind && !recalibrating) return [noCamera(), button(msg("Forget the calibration"), reset)];
  return [
    h(
      "div",
      { class: "row even" },
      recalibrating
        ? stepButton(msg("Cancel calibrating"), "cancel-recalibrating", { "data-key": "calibrate" })
        : stepButton(stage === "calibrated" ? msg("Calibrate again") : msg("Calibrate"), "recalibrate", {
            "data-key": "calibrate",
          }),
      button(msg("Forget the calibration"), reset),
    ),
    h("p", {}, message),
    stage === "learning" && h("progress", { value: throws, max: throws_wanted, "aria-label": msg("Throws seen") }),
    h(
      "ul",
      { class: "findings" },
      findings.map((text) => finding("ok", text)),
      advice.map((text) => finding("warn", text)),
    ),
  ];
}

function teachingView({ stage, message, face, shown, taught }, blind, stepButton) {
  if (blind && stage !== "teaching") return noCamera();
  if (stage !== "teaching") {
    const why = msg("For dice with numerals, hearts or a logo, that dicecam keeps asking about. It takes a minute.");
    return [
      h(
        "p",
        {},
        why,
        taught > 0 && [
          " ",
          plural("It knows {n} die that you showed it.", "It knows {n} dice that you showed it.", taught),
        ],
      ),
      stepButton(msg("Start teaching"), "start-teaching"),
    ];
  }
  return [
    h("div", { class: "lesson", role: "status" }, face && die(face), h("p", {}, message)),
    h("progress", { value: shown.filter(Boolean).length, max: shown.length, "aria-label": msg("Faces shown") }),
    face &&
      stepButton(
        msg("These are all {faces}", { faces: FACE_NAMES[face - 1] }),
        "teach",
        { class: "primary", "data-key": "teach" },
        { face },
      ),
    h(
      "div",
      { class: "row" },
      stepButton(msg("Cancel teaching"), "cancel-teaching"),
      stepButton(msg("Finish"), "finish-teaching", { class: !face && "primary" }),
    ),
  ];
}
