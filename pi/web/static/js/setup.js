// The Set up page: the camera, the settings, the doctor's checks, the paired devices, and the box itself.

import { calibrationCards, finding } from "./calibration.js";
import { action, confirm } from "./dialogs.js";
import { button, card, fill, h, unseen, update } from "./dom.js";
import { keepFresh } from "./fresh.js";
import { networkCard } from "./network.js";
import { pairingCard } from "./pairing.js";
import { invitation } from "./play.js";
import { poll } from "./poll.js";
import { get, remove, send } from "./server.js";
import { settingsCards } from "./settings.js";
import { store, watch } from "./store.js";
import { updater } from "./update.js";
import { msg, when } from "./words.js";

const STATUS_WORDS = { ok: msg("Fine"), warn: msg("Warning"), fail: msg("Failed"), skip: msg("Skipped") };

function checksCard() {
  const results = h("div", { role: "status" });
  const run = action(async () => {
    fill(results, msg("Checking…"));
    const { checks } = await send("/ui/checks").finally(() => fill(results));
    const line = ({ name, status, found, fix }) =>
      finding(status, [unseen(`${STATUS_WORDS[status]}.`), h("strong", {}, name), ": ", found], fix);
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
  return h(
    "li",
    {},
    label,
    button(
      msg("Remove"),
      action(() => revoke(device)),
      { "data-key": id },
    ),
  );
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

function pairedCards(signal) {
  const { settings, power } = settingsCards(signal);
  const [network, version] = [networkCard(), updater()];
  poll("/ui/box", signal, (box) => {
    network.show(box.network);
    version.show(box);
  });
  const guide = h("a", { class: "button", href: "#welcome" }, msg("Go through the first steps again"));
  return [
    calibrationCards(signal),
    settings,
    checksCard(),
    Boolean(store.url) && devicesCard(signal),
    network.element,
    card(msg("This dicecam"), version.elements, !store.demo && [power, guide]),
  ];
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
      return pairedCards(cards.signal);
    });
  }, signal);
  fill(main, page);
}
