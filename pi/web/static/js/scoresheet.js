// The score sheets of a game that has them: everyone's on a wide screen, and one player's on a phone.

import { action } from "./dialogs.js";
import { die } from "./dice.js";
import { animal, h, named, picture, unseen, update } from "./dom.js";
import { fitted } from "./fit.js";
import { move } from "./moves.js";
import { store } from "./store.js";
import { msg } from "./words.js";

const FACE_BOXES = ["ones", "twos", "threes", "fours", "fives", "sixes"];

export const takeOffer = ({ verb, what }) => action(() => move(verb, { what }));

/**
 * A box is a button if one of the `offers` fills it. `stepped` is the offer that the tray's buttons have reached.
 * @param {Box} box
 */
function boxView({ key, label, points, would }, offers, stepped, caption = null) {
  const kind =
    would === null ? points !== null && "filled" : ["would", !would && "nothing", stepped?.what === key && "offered"];
  const attributes = { class: ["box", FACE_BOXES.includes(key) && "of-face", kind] };
  const offer = offers.find(({ what }) => what === key);
  if (!offer)
    return h("span", attributes, caption, would !== null && unseen(msg("would score")), h("b", {}, would ?? points));
  const asButton = {
    type: "button",
    "data-key": key,
    "aria-label": msg("Fill {box} with {points}", { box: label, points: would }),
  };
  return h("button", { ...attributes, ...asButton, onclick: takeOffer(offer) }, caption, h("b", {}, would));
}

/** Every player's sheet, side by side, with their totals. */
export function sheetTable(
  { players, sheets, animals, scores, winners, left, player = null },
  offers = [],
  stepped = null,
) {
  const names = players.filter((name) => Object.hasOwn(sheets, name));
  const column = (name) => ({
    "data-animal": animals[name],
    class: [name === player && "playing", left.includes(name) && "gone"],
  });
  const portrait = (name) => (winners.includes(name) ? [picture("crown", "crown"), unseen(msg("winner"))] : null);
  const heading = (name) =>
    h("th", { scope: "col", ...column(name) }, animal(animals[name]), portrait(name), named(name));
  const cell = (name, box) => h("td", column(name), box && boxView(box, name === player ? offers : [], stepped));
  const row = ({ label, derived }, index) =>
    h(
      "tr",
      { class: derived && "derived" },
      h("th", { scope: "row" }, label),
      names.map((name) => cell(name, sheets[name][index])),
    );
  const totals = names.map((name) => h("td", column(name), h("strong", {}, scores[name])));
  return h(
    "table",
    { class: "score-sheet", "--players": names.length },
    h("thead", {}, h("tr", {}, h("td"), names.map(heading))),
    h("tbody", {}, sheets[names[0]].map(row)),
    h("tfoot", {}, h("tr", {}, h("th", { scope: "row" }, msg("Score")), totals)),
  );
}

/** @param {State} state The sheet of the player whose turn it is, or of the winner, as tiles to tap. */
function ownSheet({ sheets, animals, player, winners, offer: stepped }, offers) {
  const name = player ?? winners[0];
  const boxes = sheets[name] ?? [];
  function tile(box) {
    const face = FACE_BOXES.indexOf(box.key) + 1;
    const caption = face
      ? [h("span", { "aria-hidden": true }, die(face)), unseen(box.label)]
      : h("span", {}, box.label);
    return boxView(box, offers, stepped, caption);
  }
  const figure = ({ label, points }) => h("span", {}, label, " ", h("b", {}, points ?? "–"));
  return h(
    "div",
    { class: "own-sheet", "data-animal": animals[name] },
    boxes.filter(({ derived }) => !derived).map(tile),
    h("p", {}, boxes.filter(({ derived }) => derived).map(figure)),
  );
}

export function scoreSheet(forTv, signal) {
  const inner = h("div", { role: "group", "aria-label": msg("Score sheet") });
  const element = fitted("sheet-place", signal, inner);

  /** @param {State} state */
  function show(state, whole) {
    const { sheets, animals, scores, player, winners, left, offer } = state;
    const offers = !forTv && store.paired ? state.offers : [];
    element.hidden = !Object.keys(sheets).length;
    update(inner, [sheets, animals, scores, player, winners, left, offers, offer, whole], () => {
      if (element.hidden) return null;
      return whole ? sheetTable(state, offers, offer) : ownSheet(state, offers);
    });
  }
  return { element, show };
}
