// The players' score sheets, for a game whose rulebook has them. A tap fills an open box.

import { action } from "./dialogs.js";
import { animal, h, unseen, update } from "./dom.js";
import { move } from "./moves.js";
import { store } from "./store.js";
import { msg, shownName } from "./words.js";

const LONG = 8; // rows
const SIDE_BY_SIDE = 2; // players, up to whom a long sheet is drawn in two halves

export const takeOffer = ({ verb, what }) => action(() => move(verb, { what }));

/** `offers` are those that a tap may take, and `offer` is the one that the buttons have stepped to. */
export function sheetTables({ sheets, animals, player }, offers = [], offer = null) {
  const names = Object.keys(sheets);
  if (!names.length) return null;
  const rows = [...sheets[names[0]].keys()];
  const middle = Math.floor(rows.length / 2);
  const parts =
    rows.length > LONG && names.length <= SIDE_BY_SIDE ? [rows.slice(0, middle), rows.slice(middle)] : [rows];

  function entry({ key, label, points, would }) {
    if (would === null) return points;
    const attributes = { class: ["would", !would && "nothing", offer?.what === key && "offered"] };
    const open = offers.find(({ what }) => what === key);
    if (!open) return h("span", attributes, unseen(msg("would score")), would);
    const asButton = {
      type: "button",
      "data-key": key,
      "aria-label": msg("Fill {box} with {points}", { box: label, points: would }),
    };
    return h("button", { ...attributes, ...asButton, onclick: takeOffer(open) }, would);
  }
  const column = (name) => ({ "data-animal": animals[name], class: name === player && "playing" });
  const heading = (name) =>
    h("th", { scope: "col", title: shownName(name), ...column(name) }, animal(animals[name]), unseen(shownName(name)));
  const row = (index) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, sheets[names[0]][index].label),
      names.map((name) => h("td", column(name), sheets[name][index] && entry(sheets[name][index]))),
    );
  return h(
    "div",
    {
      class: ["score-sheet", parts.length > 1 && "halves"],
      tabindex: 0,
      role: "group",
      "aria-label": msg("Score sheet"),
    },
    parts.map((part) =>
      h("table", {}, h("thead", {}, h("tr", {}, h("td"), names.map(heading))), h("tbody", {}, part.map(row))),
    ),
  );
}

export function scoreSheet(forTv) {
  const element = h("div", { class: "sheet-place" });
  function show(state) {
    const offers = !forTv && store.paired ? state.offers : [];
    update(element, [state.sheets, state.animals, state.player, offers, state.offer], () =>
      sheetTables(state, offers, state.offer),
    );
  }
  return { element, show };
}
