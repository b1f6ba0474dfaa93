// The game as it stands: with controls on a phone, and with a code to scan on a TV.

import { stayAwake } from "./awake.js";
import { controls } from "./controls.js";
import { fill, h, update } from "./dom.js";
import { race } from "./race.js";
import { scoreSheet } from "./scoresheet.js";
import { stage } from "./stage.js";
import { store, watch } from "./store.js";
import { virtualTable } from "./virtual.js";
import { msg } from "./words.js";

const ROOMY_LANES = 4;

export const invitation = () =>
  h(
    "div",
    { class: "invitation" },
    h("img", { src: "/ui/qr.svg", alt: msg("QR code of this scoreboard's address") }),
    h("p", {}, msg("Follow on your phone"), h("strong", {}, store.url.replace(/^http:\/\/|\/$/g, ""))),
  );

export function playPage(main, signal, forTv) {
  const parts = [stage(forTv), scoreSheet(forTv), race(forTv), forTv ? null : controls()];
  const [roll, sheet, lanes, buttons] = parts.map((part) => part?.element);
  const extra = h("div", { class: "extra" });
  const near = h("div", { class: "near" }, roll, buttons);
  const far = h("div", { class: "far" }, sheet, lanes);
  const board = h("div", { class: "board" }, near, far);
  const title = document.getElementById("title");
  stayAwake(signal);

  watch(() => {
    const { state, demo, paired, url } = store;
    if (!state) return;
    if (!board.isConnected) fill(main, board);
    update(title, [state.title, state.round, state.rounds], () => [
      state.title,
      state.has_players &&
        h("small", {}, state.rounds ? msg("Round {round} of {rounds}", state) : msg("Round {round}", state)),
    ]);
    const withTable = demo && !forTv;
    const withSheet = Object.keys(state.sheets).length > 0;
    const crowded = !withTable && (withSheet || !state.has_players || state.players.length > ROOMY_LANES); // the code then goes under the stage
    board.classList.toggle("no-players", !state.has_players);
    board.classList.toggle("with-sheet", withSheet);
    board.classList.toggle("with-table", withTable);
    board.classList.toggle("crowded", crowded);
    const column = crowded ? near : far;
    if (extra.parentElement !== column) column.append(extra);
    for (const part of parts) part?.show(state);
    update(extra, [demo, paired, url], () => {
      if (withTable) return virtualTable(signal);
      return url && (forTv || !paired) && invitation();
    });
  }, signal);
  signal.addEventListener("abort", () => update(title, null, () => "dicecam"));
}
