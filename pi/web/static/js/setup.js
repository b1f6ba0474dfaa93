// The Set up page: the camera, the doctor's checks, and the paired devices.

import { calibrationCards, finding } from "./calibration.js";
import { action, confirm } from "./dialogs.js";
import { button, card, fill, h, unseen, update, when } from "./dom.js";
import { keepFresh } from "./fresh.js";
import { pairingCard } from "./pairing.js";
import { invitation } from "./play.js";
import { get, remove, send } from "./server.js";
import { store, watch } from "./store.js";
import { pageWords } from "./wording.js";

const STATUS_WORDS = { ok: "Fine", warn: "Warning", fail: "Failed", skip: "Skipped" };

function checksCard() {
  const results = h("div", { role: "status" });
  const run = action(async () => {
    fill(results, "Checking…");
    const { checks } = await send("/ui/checks").finally(() => fill(results));
    const line = ({ name, status, found, fix }) =>
      finding(status, [unseen(`${STATUS_WORDS[status]}. `), h("strong", {}, name), ": ", pageWords(found)], pageWords(fix));
    fill(results, h("ul", { class: "findings" }, checks.map(line)));
  });
  return card("Is everything well?", button("Run the checks", run), results);
}

async function revoke({ id, name, own }) {
  const what = own
    ? "This is the device in your hand. It can then only watch, until it is paired again."
    : `“${name}” can then only watch, until it is paired again.`;
  if (await confirm("Remove this device?", h("p", {}, what), "Remove it")) await remove(`/ui/devices/${id}`);
}

function deviceRow(device) {
  const { id, name, paired_at, own } = device;
  const label = h("span", {}, own ? `${name} (this one)` : name, h("small", {}, when(paired_at * 1000)));
  return h("li", {}, label, button("Remove", action(() => revoke(device)), { "data-key": id }));
}

function devicesCard(signal) {
  const list = h("ul", { class: "list" });
  async function load() {
    const { devices } = await get("/ui/devices", signal);
    update(list, devices, () => devices.map(deviceRow));
  }
  action(keepFresh)(load, signal);
  return card("Paired devices", list, invitation());
}

export function setupPage(main, signal) {
  const page = h("div", { class: "page" });
  let cards = new AbortController();
  signal.addEventListener("abort", () => cards.abort());
  watch(() => {
    update(page, store.paired, () => {
      cards.abort();
      cards = new AbortController();
      if (!store.paired) return pairingCard("Only a paired device can see the camera and change the set-up.");
      return [calibrationCards(cards.signal), checksCard(), Boolean(store.url) && devicesCard(cards.signal)];
    });
  }, signal);
  fill(main, page);
}
