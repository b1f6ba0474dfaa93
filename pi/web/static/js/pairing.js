// Pairing this device: by the code on the Pi's console, or by holding Stop.

import { action, sheet, toast } from "./dialogs.js";
import { button, card, fill, h } from "./dom.js";
import { checkSession, send } from "./server.js";
import { store, watch } from "./store.js";
import { msg } from "./words.js";

const deviceName = () =>
  ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"].find((kind) => navigator.userAgent.includes(kind)) ?? "Browser";

/** Resolves to true once this device is paired, and to false if the dialog is closed first. */
export function pair() {
  const { body, close, signal } = sheet(msg("Pair this device"));
  const waiting = h("p", { class: "waiting", role: "status" });
  const code = h("input", { id: "code", inputmode: "numeric", autocomplete: "off", required: true, maxlength: 12 });

  async function prove(proof) {
    await send("/api/pair", { name: deviceName(), ...proof }, { signal });
    await checkSession();
    close();
    toast(msg("Paired. You can play from here now."));
  }
  const askForHold = action(async () => {
    const asking = new AbortController();
    watch(() => {
      const left = store.state?.pairing_countdown;
      fill(waiting, left ? msg("Keep holding: {seconds}…", { seconds: left }) : msg("Now hold Stop on the tray for 5 seconds…"));
    }, asking.signal);
    await prove({}).finally(() => (asking.abort(), fill(waiting)));
  });

  fill(
    body,
    h("p", {}, msg("Anyone can watch. To play along or see the camera, show once that you are in the room.")),
    button(msg("Pair with the Stop button"), askForHold, { class: "primary", symbol: "stop" }),
    waiting,
    h(
      "form",
      { class: "stack", onsubmit: action(() => prove({ code: code.value })) },
      h("label", { for: "code" }, msg("Or type the code that {command} shows on the Pi", { command: h("code", {}, "dicecam pair") })),
      h("div", { class: "row joined" }, code, h("button", {}, msg("Pair"))),
    ),
  );
  return new Promise((resolve) => signal.addEventListener("abort", () => resolve(store.paired)));
}

/** An action that pairs first, if need be. */
export const pairedAction = (handler) =>
  action(async (...details) => {
    if (store.paired || (await pair())) await handler(...details);
  });

export const pairingCard = (why) =>
  card(msg("Pair first"), h("p", {}, why), button(msg("Pair this device"), pair, { class: "primary" }));
