// Taking the games away, bringing them back, and deleting a player.

import { action, confirm, toast } from "./dialogs.js";
import { button, card, count, h, named, update } from "./dom.js";
import { lookBack, player } from "./history.js";
import { pairingCard } from "./pairing.js";
import { get, remove, request } from "./server.js";
import { store, watch } from "./store.js";

const download = (label, href) => h("a", { class: "button", href, download: true }, label);

function backupCard(reload) {
  const restore = action(async () => {
    const [file] = chooser.files;
    chooser.value = ""; // or choosing the same file again would do nothing
    if (!file) return;
    const { restored } = await (await request("/ui/backup", { method: "PUT", body: file })).json();
    toast(restored ? `Restored ${count(restored, "game")}.` : "Every game in that backup is here already.");
    await reload();
  });
  const chooser = h("input", { type: "file", hidden: true, onchange: restore });
  return card(
    "Backup",
    h("p", {}, "One file with every game. Restoring adds its games to those that are here."),
    h("div", { class: "row" }, download("Save a backup", "/ui/backup"), button("Restore a backup", () => chooser.click()), chooser),
  );
}

function deleteCard(players, reload) {
  const forget = action(async (name) => {
    const what = h("p", {}, "This removes ", named(name), "'s name and figures for good. The others keep their games, played against someone nameless.");
    if (!(await confirm("Delete this player?", what, "Delete"))) return;
    await remove("/ui/players", { name });
    await reload();
  });
  const rows = players.map(({ name, animal }) =>
    h("li", {}, player(name, animal), button("Delete", () => forget(name), { "aria-label": `Delete ${name}` })),
  );
  return card("Delete a player", h("ul", { class: "list" }, rows));
}

export async function recordsPage(main, signal) {
  const content = h("div", { class: "stack" });
  let players;
  function redraw() {
    update(content, [store.paired, players], () => {
      if (!store.paired) return pairingCard("Only a paired device can copy, restore or delete games.");
      const exports = [download("Spreadsheet (CSV)", "/ui/export.csv"), download("JSON", "/ui/export.json")];
      return [
        card("Export", h("p", {}, "Every move of every game."), h("div", { class: "row" }, exports)),
        backupCard(reload),
        deleteCard(players, reload),
      ];
    });
  }
  async function reload() {
    ({ players } = await get("/ui/players", signal));
    redraw();
  }
  await reload();
  main.append(lookBack("records", content));
  watch(redraw, signal);
}
