// The rulebook's advice: for the box that the player aims at in this turn, or else for its own choice.

import { fill, h, select } from "./dom.js";
import { get } from "./server.js";
import { msg } from "./words.js";

let aim = { turn: null, move: "" };

/** @param {State} state */
export function advice({ offers, table, game_id, player, round }, forTv) {
  const line = h("span", { role: "status" });
  const turn = `${game_id} ${player} ${round}`;
  if (aim.turn !== turn) aim = { turn, move: "" };
  let newest = 0;
  async function load() {
    const own = ++newest;
    const answer = await get(`/ui/odds?aim=${encodeURIComponent(aim.move)}`).catch(() => ({}));
    if (own === newest) fill(line, answer.advice?.text);
  }
  load();
  if (forTv || !table.may_keep || offers.length < 2) return line;
  const choice = select(
    [{ value: "", label: msg("Aim for…") }, ...offers.map(({ move, label }) => ({ value: move, label }))],
    aim.move,
  );
  choice.setAttribute("aria-label", msg("Aim for…"));
  choice.addEventListener("change", () => {
    aim.move = choice.value;
    load();
  });
  return [choice, line];
}
