// Taking the games away, bringing them back, and deleting a player.

import { action, confirm, toast } from "./dialogs.js";
import { button, card, count, fill, h, named, update } from "./dom.js";
import { keepFresh } from "./fresh.js";
import { lookBack, player, warnings } from "./history.js";
import { pairingCard } from "./pairing.js";
import { get, remove, request } from "./server.js";
import { store, watch } from "./store.js";

const download = (label, href) => h("a", { class: "button", href, download: true }, label);

function backupCard() {
  const outcome = h("div", { class: "stack", role: "status" });
  const restore = action(async () => {
    const [file] = chooser.files;
    chooser.value = ""; // or choosing the same file again would do nothing
    if (!file) return;
    fill(outcome, h("p", {}, "Restoring…"));
    const answer = await request("/ui/backup", { method: "PUT", body: file }).finally(() => fill(outcome));
    const { restored, notes = [] } = await answer.json();
    fill(outcome, warnings(notes));
    if (restored) toast(`Restored ${count(restored, "game")}.`);
    else if (!notes.length) toast("Every game in that backup is here already.");
  });
  const chooser = h("input", { type: "file", hidden: true, onchange: restore });
  return card(
    "Backup",
    h("p", {}, "One file with every game. Restoring adds its games to those that are here."),
    h("div", { class: "row" }, download("Save a backup", "/ui/backup"), button("Restore a backup", () => chooser.click()), chooser),
    outcome,
  );
}

async function forget(name) {
  const what = [
    h("p", {}, "This removes ", named(name), "'s name and figures for good."),
    h("p", {}, "Games that they played alone are deleted, also the one in play. The others keep their games, played against someone nameless."),
  ];
  if (await confirm("Delete this player?", what, "Delete")) await remove("/ui/players", { name });
}

const playerRow = ({ name, animal }) =>
  h("li", {}, player(name, animal), button("Delete", action(() => forget(name)), { "aria-label": `Delete ${name}`, "data-key": name }));

export async function recordsPage(main, signal) {
  const [troubles, content, list] = [h("div", { class: "stack" }), h("div", { class: "stack" }), h("ul", { class: "list" })];
  // Shown before anything is fetched: a backup is needed most when the stored games can't be read.
  main.append(lookBack("records", content));
  watch(() => {
    update(content, store.paired, () => {
      if (!store.paired) return [troubles, pairingCard("Only a paired device can copy, restore or delete games.")];
      const exports = [download("Spreadsheet (CSV)", "/ui/export.csv"), download("JSON", "/ui/export.json")];
      return [
        troubles,
        card("Export", h("p", {}, "Every move of every game."), h("div", { class: "row" }, exports)),
        backupCard(),
        card("Delete a player", list),
      ];
    });
  }, signal);
  await keepFresh(async () => {
    const [{ players }, { notices }] = await Promise.all([get("/ui/players", signal), get("/ui/games", signal)]);
    update(troubles, notices, () => warnings(notices));
    update(list, players.map(({ name, animal }) => [name, animal]), () => players.map(playerRow));
  }, signal);
}
