// The Set up page: the camera, the settings, the doctor's checks, and the paired devices.

import { calibrationCards, finding } from "./calibration.js";
import { action, confirm } from "./dialogs.js";
import { button, card, fill, h, unseen, update } from "./dom.js";
import { keepFresh } from "./fresh.js";
import { pairingCard } from "./pairing.js";
import { invitation } from "./play.js";
import { get, remove, send } from "./server.js";
import { settingsCards } from "./settings.js";
import { store, watch } from "./store.js";
import { msg, when } from "./words.js";

const STATUS_WORDS = { ok: msg("Fine"), warn: msg("Warning"), fail: msg("Failed"), skip: msg("Skipped") };

// The checks are those of `dicecam doctor`, for whoever built the tray.
const english = (...children) => h("span", { lang: "en" }, children);

function checksCard() {
  const results = h("div", { role: "status" });
  const run = action(async () => {
    fill(results, msg("Checking…"));
    const { checks } = await send("/ui/checks").finally(() => fill(results));
    const line = ({ name, status, found, fix }) =>
      finding(status, [unseen(`${STATUS_WORDS[status]}.`), english(h("strong", {}, name), ": ", found)], fix && english(fix));
    fill(results, h("ul", { class: "findings" }, checks.map(line)));
  });
  return card(msg("Is everything well?"), button(msg("Run the checks"), run), results);
}

async function revoke({ id, name, own }) {
  const what = own
    ? msg("This is the device in your hand. It can then only watch, until it is paired again.")
    : msg("“{name}” can then only watch, until it is paired again.", { name });
  if (await confirm(msg("Remove this device?"), h("p", {}, what), msg("Remove it"))) await remove(`/ui/devices/${id}`);
}

function deviceRow(device) {
  const { id, name, paired_at, own } = device;
  const label = h("span", {}, own ? msg("{name} (this one)", { name }) : name, h("small", {}, when(paired_at * 1000)));
  return h("li", {}, label, button(msg("Remove"), action(() => revoke(device)), { "data-key": id }));
}

function devicesCard(signal) {
  const list = h("ul", { class: "list" });
  async function load() {
    const { devices } = await get("/ui/devices", signal);
    update(list, devices, () => devices.map(deviceRow));
  }
  action(keepFresh)(load, signal);
  return card(msg("Paired devices"), list, invitation());
}

export function setupPage(main, signal) {
  const page = h("div", { class: "page" });
  let cards = new AbortController();
  signal.addEventListener("abort", () => cards.abort());
  watch(() => {
    update(page, store.paired, () => {
      cards.abort();
      cards = new AbortController();
      if (!store.paired) return pairingCard(msg("Only a paired device can see the camera and change the set-up."));
      const [settings, machine] = settingsCards(cards.signal);
      return [calibrationCards(cards.signal), settings, checksCard(), Boolean(store.url) && devicesCard(cards.signal), !store.demo && machine];
    });
  }, signal);
  fill(main, page);
}
