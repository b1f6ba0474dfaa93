// Choosing who plays, and each one's animal.

import { action } from "./dialogs.js";
import { animal, fill, h, icon, named } from "./dom.js";
import { msg, shownName } from "./words.js";

const OFFERED = 10; // as buttons; those who played longer ago are recognised when typed
const DELETED = /^Former player( \d+)?$/;
const COMMAS = /[,，、،]/;

/** Names that differ only in case, width, spacing or unseen marks are one name. */
const nameKey = (name) =>
  name
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .trim()
    .replace(/\s+/g, " ")
    .toLowerCase();

export function playerPicker(menu, state) {
  const present = ([name]) => !DELETED.test(name);
  const remembered = new Map(menu.players.map(({ name, animal }) => [name, animal]).filter(present));
  const seated = new Map(state.players.map((name) => [name, state.animals[name]]).filter(present));
  for (const [name, kind] of seated) remembered.set(name, kind);
  const [table, bench] = [h("ol", { class: "seats" }), h("div", { class: "chips" })];
  const trouble = h("p", { class: "trouble", role: "alert" });
  const input = h("input", {
    "aria-label": msg("A new player's name"),
    placeholder: msg("New player"),
    oninput: () => fill(trouble),
  });

  /** The next animal from `kind` on that no one at the table has. */
  function freeAnimal(kind, step) {
    const start = Math.max(0, menu.animals.indexOf(kind)) + step;
    const inTurn = menu.animals.map((_, index) => menu.animals[(start + index) % menu.animals.length]);
    return inTurn.find((each) => ![...seated.values()].includes(each)) ?? inTurn[0];
  }
  function seat(name, step = 0) {
    seated.set(name, freeAnimal(remembered.get(name), step));
    remembered.set(name, seated.get(name));
    redraw();
  }
  function whyNot(name) {
    if (seated.has(name))
      return msg("{name} is already playing. Add a letter or a number to tell them apart.", { name: shownName(name) });
    return [...name].length > menu.name_chars
      ? msg("A name has at most {most} letters. Shorten this one.", { most: menu.name_chars })
      : null;
  }
  /** A name that can't be seated stays in the box, with the reason. True if there is none such. */
  function seatTyped() {
    const left = [];
    for (const typed of input.value
      .split(COMMAS)
      .map((part) => part.trim())
      .filter(nameKey)) {
      const name = [...seated.keys(), ...remembered.keys()].find((known) => nameKey(known) === nameKey(typed)) ?? typed;
      const why = whyNot(name);
      if (why) left.push({ typed, why });
      else seat(name);
    }
    input.value = left.map(({ typed }) => typed).join(", ");
    fill(trouble, left[0]?.why);
    if (left.length) input.focus();
    return !left.length;
  }
  function redraw() {
    const round = (label, key, onclick, face) =>
      h("button", { type: "button", class: "round", "aria-label": label, "data-key": key, onclick }, face);
    fill(
      table,
      [...seated].map(([name, kind]) =>
        h(
          "li",
          { "data-animal": kind },
          round(
            msg("{name}: {animal}. Change", { name: shownName(name), animal: menu.animal_names[kind] }),
            `animal ${name}`,
            () => seat(name, 1),
            animal(kind),
          ),
          named(name),
          round(
            msg("Leave {name} out", { name: shownName(name) }),
            `out ${name}`,
            () => (seated.delete(name), redraw()),
            icon("close"),
          ),
        ),
      ),
    );
    fill(
      bench,
      [...remembered]
        .filter(([name]) => !seated.has(name))
        .slice(0, OFFERED)
        .map(([name, kind]) =>
          h(
            "button",
            { type: "button", "aria-label": msg("Add {name}", { name: shownName(name) }), onclick: () => seat(name) },
            animal(kind),
            named(name),
            icon("plus"),
          ),
        ),
    );
  }
  redraw();

  const adder = h("form", { class: "row joined", onsubmit: action(seatTyped) }, input, h("button", {}, msg("Add")));
  return {
    element: h(
      "fieldset",
      { class: "stack" },
      h("legend", {}, msg("Players, in order. Tap an animal to change it.")),
      table,
      bench,
      adder,
      trouble,
    ),
    /** Null if a name can't be seated. One that was typed but not added was meant to play. */
    seated: () => (seatTyped() ? seated : null),
  };
}
