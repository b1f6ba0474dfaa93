// The game as it stands: with controls on a phone, and with a code to scan on a TV.

import { stayAwake } from "./awake.js";
import { controls } from "./controls.js";
import { fill, h, update } from "./dom.js";
import { race } from "./race.js";
import { scoreSheet } from "./scoresheet.js";
import { stage } from "./stage.js";
import { store, watch } from "./store.js";
import { throwsSummary } from "./throws.js";
import { virtualTable } from "./virtual.js";
import { msg } from "./words.js";

const ROOMY_LANES = 4; // with more players than this, the QR code goes under the stage
const MOST_COLUMNS = 12; // on a sheet that shows every player
const WIDE = matchMedia("(min-width: 56rem) and (min-height: 32.01rem) and (min-aspect-ratio: 5/4)"); // as in the CSS

export const invitation = () =>
  h(
    "div",
    { class: "invitation" },
    h("img", { src: "/ui/qr.svg", alt: msg("QR code of this scoreboard's address") }),
    h("p", {}, msg("Follow on your phone"), h("strong", {}, store.url.replace(/^http:\/\/|\/$/g, ""))),
  );

/** @param {State} state */
function gameTitle({ title, has_players, round, rounds }) {
  const when = rounds ? msg("Round {round} of {rounds}", { round, rounds }) : msg("Round {round}", { round });
  return [title, has_players && h("small", {}, when)];
}

export function playPage(main, signal, forTv) {
  const parts = [
    stage(forTv, signal),
    scoreSheet(forTv, signal),
    race(signal),
    throwsSummary(),
    !forTv && controls(),
  ].filter(Boolean);
  const [roll, sheet, lanes, summary, buttons] = parts.map((part) => part.element);
  const extra = h("div", { class: "extra" });
  const near = h("div", { class: "near" }, roll, buttons);
  const far = h("div", { class: "far" }, sheet, lanes, summary);
  const board = h("div", { class: "board" }, near, far);
  const title = document.getElementById("title");

  function show() {
    const { state, demo, paired, url } = store;
    if (!state) return;
    if (!board.isConnected) fill(main, board);
    update(title, [state.title, state.round, state.rounds], () => gameTitle(state));
    const withTable = demo && !forTv;
    const withSheet = Object.keys(state.sheets).length > 0;
    const wholeSheet = withSheet && WIDE.matches && !withTable && state.players.length <= MOST_COLUMNS;
    board.classList.toggle("with-sheet", withSheet);
    board.classList.toggle("whole-sheet", wholeSheet);
    board.classList.toggle("no-players", !state.has_players);
    board.classList.toggle("asking", state.question !== null);
    board.style.setProperty("--players", state.players.length);
    board.style.setProperty("--pairs", Math.ceil(state.players.length / 2));
    lanes.hidden = wholeSheet || !state.has_players;
    const crowded = withSheet || !state.has_players || state.players.length > ROOMY_LANES;
    const column = crowded && !withTable ? near : far;
    if (extra.parentElement !== column) column.append(extra);
    for (const part of parts) part.show(state, wholeSheet);
    update(extra, [demo, paired, url], () =>
      withTable ? virtualTable(signal) : url && (forTv || !paired) && invitation(),
    );
  }
  stayAwake(signal);
  watch(show, signal);
  WIDE.addEventListener("change", show, { signal });
  signal.addEventListener("abort", () => update(title, null, () => "dicecam"));
}
