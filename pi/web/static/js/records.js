// Taking the games away, bringing them back, and deleting a player.

import { action, confirm, toast } from "./dialogs.js";
import { button, card, fill, h, named, update } from "./dom.js";
import { keepFresh } from "./fresh.js";
import { lookBack, player, warnings } from "./history.js";
import { get, remove, request } from "./server.js";
import { msg, plural, shownName } from "./words.js";

const download = (label, href) => h("a", { class: "button", href, download: true }, label);

function backupCard() {
  const outcome = h("div", { class: "stack", role: "status" });
  const restore = action(async () => {
    const [file] = chooser.files;
    chooser.value = ""; // or choosing the same file again would do nothing
    if (!file) return;
    fill(outcome, h("p", {}, msg("Restoring…")));
    const answer = await request("/ui/backup", { method: "PUT", body: file }).finally(() => fill(outcome));
    const { restored, notes = [] } = await answer.json();
    fill(outcome, warnings(notes));
    if (restored) toast(plural("Restored {n} game.", "Restored {n} games.", restored));
    else if (!notes.length) toast(msg("Every game in that backup is here already."));
  });
  const chooser = h("input", { type: "file", hidden: true, onchange: restore });
  return card(
    msg("Backup"),
    h("p", {}, msg("One file with every game. Restoring adds its games to those that are here.")),
    h(
      "div",
      { class: "row" },
      download(msg("Save a backup"), "/ui/backup"),
      button(msg("Restore a backup"), () => chooser.click()),
      chooser,
    ),
    outcome,
  );
}

async function forget(name) {
  const what = [
    h("p", {}, msg("This removes {name}'s name and figures for good.", { name: named(name) })),
    h(
      "p",
      {},
      msg(
        "Games that they played alone are deleted, also the one in play. The others keep their games, played against someone nameless.",
      ),
    ),
  ];
  if (await confirm(msg("Delete this player?"), what, msg("Delete"))) await remove("/ui/players", { name });
}

const playerRow = ({ name, animal }) =>
  h(
    "li",
    {},
    player(name, animal),
    button(
      msg("Delete"),
      action(() => forget(name)),
      { "aria-label": msg("Delete {name}", { name: shownName(name) }), "data-key": name },
    ),
  );

export async function recordsPage(main, signal) {
  const [troubles, list] = [h("div", { class: "stack" }), h("ul", { class: "list" })];
  const exports = [
    download(msg("Spreadsheet (CSV)"), "/ui/export.csv"),
    download(msg("Only the throws (CSV)"), "/ui/export-rolls.csv"),
    download("JSON", "/ui/export.json"),
  ];
  const exportCard = card(
    msg("Export"),
    h("p", {}, msg("Every move of every game.")),
    h("div", { class: "row" }, exports),
  );
  // Shown before anything is fetched: a backup is needed most when the stored games can't be read.
  fill(
    main,
    lookBack(
      "records",
      h("div", { class: "stack" }, troubles, exportCard, backupCard(), card(msg("Delete a player"), list)),
    ),
  );
  await keepFresh(async () => {
    const [{ players }, { notices }] = await Promise.all([get("/ui/players", signal), get("/ui/games", signal)]);
    update(troubles, notices, () => warnings(notices));
    update(
      list,
      players.map(({ name, animal }) => [name, animal]),
      () => players.map(playerRow),
    );
  }, signal);
}
