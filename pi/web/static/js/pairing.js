// Pairing this device: by a code held under the camera, by holding Stop, or by the code on the Pi's console.

import { action, sheet, toast } from "./dialogs.js";
import { button, card, fill, h } from "./dom.js";
import { qrCode } from "./qr.js";
import { checkSession, Refusal, send } from "./server.js";
import { store, watch } from "./store.js";
import { msg } from "./words.js";

const DEVICE_KINDS = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"];

async function prove(proof, signal) {
  const name = DEVICE_KINDS.find((kind) => navigator.userAgent.includes(kind)) ?? "Browser";
  await send("/api/pair", { name, ...proof }, { signal });
  await checkSession();
}

/** The code stays on show until a tap, as the game is paused for only as long as the camera sees it. */
function byCamera(signal, onSeen, done) {
  const words = h("p", { class: "instruction", role: "status" });
  const picture = h("div", { class: "stack" });
  const element = h("div", { class: "stack" }, words, picture);

  async function show() {
    fill(words, msg("Lay this phone face up in the tray, under the camera."));
    try {
      const { ticket, rows } = await send("/ui/code-to-show", {}, { signal });
      const code = qrCode(rows, msg("The code for the camera"));
      const hint = msg("If nothing happens, tilt the phone away from the lamp, or dim its screen.");
      fill(picture, code, h("p", { class: "soft" }, hint));
      await prove({ ticket }, signal);
      fill(words, msg("Paired! Take the phone out of the tray."));
      fill(picture, code, button(msg("Next"), done, { class: "big go" }));
      onSeen();
    } catch (error) {
      if (error.name === "AbortError") return;
      if (!(error instanceof Refusal)) throw error;
      element.hidden = error.code === "no_camera";
      fill(words, error.message);
      fill(picture, button(msg("Show a new code"), show, { class: "primary" }));
    }
  }
  show();
  return element;
}

function byStop(signal, done) {
  const waiting = h("p", { class: "waiting", role: "status" });
  function countDown() {
    const seconds = store.state?.pairing_countdown;
    fill(
      waiting,
      seconds ? msg("Keep holding: {seconds}…", { seconds }) : msg("Now hold Stop on the tray for 5 seconds…"),
    );
  }
  const ask = action(async () => {
    const asking = new AbortController();
    watch(countDown, asking.signal);
    try {
      await prove({}, signal);
    } finally {
      asking.abort();
      fill(waiting);
    }
    done();
  });
  return [button(msg("Pair with the Stop button"), ask, { symbol: "stop" }), waiting];
}

function byTyping(signal, done) {
  const code = h("input", { id: "code", inputmode: "numeric", autocomplete: "off", required: true, maxlength: 12 });
  const label = msg("Or type the code that {command} shows on the Pi", { command: h("code", {}, "dicecam pair") });
  return h(
    "form",
    { class: "stack", onsubmit: action(() => prove({ code: code.value }, signal).then(done)) },
    h("label", { for: "code" }, label),
    h("div", { class: "row joined" }, code, h("button", {}, msg("Pair"))),
  );
}

/** All three ways, of which the first to succeed calls `done`. */
export function waysToPair(signal, done) {
  const others = h("div", { class: "stack other-ways" }, byStop(signal, done), byTyping(signal, done));
  const camera = byCamera(signal, () => others.remove(), done);
  const broken = h("p", { class: "trouble" }, msg("The camera is not working, so pair in another way."));
  const cameraWorks = h("div", {}, camera);
  watch(() => {
    cameraWorks.hidden = Boolean(store.state?.faults.camera) && !store.paired;
    broken.hidden = !cameraWorks.hidden;
  }, signal);
  return [cameraWorks, broken, others];
}

/** Resolves to true once this device is paired, and to false if the dialog is closed first. */
export function pair() {
  const { body, close, signal } = sheet(msg("Pair this device"));
  body.closest("dialog").classList.add("pairing");
  function done() {
    close();
    toast(msg("Paired. You can play from here now."));
  }
  fill(body, waysToPair(signal, done));
  return new Promise((resolve) => signal.addEventListener("abort", () => resolve(store.paired)));
}

/** An action that pairs first, if need be. */
export const pairedAction = (handler) =>
  action(async (...details) => {
    if (store.paired || (await pair())) await handler(...details);
  });

export const pairingCard = (why) =>
  card(msg("Pair first"), h("p", {}, why), button(msg("Pair this device"), pair, { class: "primary" }));
