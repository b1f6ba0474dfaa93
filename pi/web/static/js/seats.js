// Choosing who plays, and each one's animal.

import { action } from "./dialogs.js";
import { animal, fill, h, icon, named } from "./dom.js";
import { send } from "./server.js";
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

/** `players` are seated to begin with, each with their own animal unless `animals` has another for them. */
export function playerPicker(menu, { players, animals }) {
  // Each name's own animal, the latest players first.
  const remembered = new Map(
    menu.players.filter(({ name }) => !DELETED.test(name)).map(({ name, animal }) => [name, animal]),
  );
  const seated = new Map(); // here someone may have a stand-in, if another at the table owns the same animal
  const changed = new Set();
  const [table, bench] = [h("ol", { class: "seats" }), h("div", { class: "chips" })];
  const trouble = h("p", { class: "trouble", role: "alert" });
  const input = h("input", {
    "aria-label": msg("A new player's name"),
    placeholder: msg("New player"),
    oninput: () => fill(trouble),
  });

  /** The animals that `name` may have: none that is at the table and, while there are others, none that is owned. */
  function openTo(name) {
    const others = (kinds) => [...kinds].filter(([who]) => who !== name).map(([, kind]) => kind);
    const free = menu.spare_animals.filter((kind) => !others(seated).includes(kind));
    const unowned = free.filter((kind) => !others(remembered).includes(kind));
    return [unowned, free, menu.spare_animals].find((kinds) => kinds.some((kind) => kind !== seated.get(name)));
  }
  function give(name, kind) {
    seated.set(name, kind);
    remembered.set(name, kind);
    changed.add(name);
  }
  function seat(name) {
    const own = remembered.get(name);
    if (own) seated.set(name, [...seated.values()].includes(own) ? openTo(name)[0] : own);
    else give(name, openTo(name)[0]);
    redraw();
  }
  function nextAnimal(name) {
    const kinds = openTo(name);
    give(name, kinds[(kinds.indexOf(seated.get(name)) + 1) % kinds.length]);
    redraw();
  }
  function unseat(name) {
    seated.delete(name);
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
    const names = input.value.split(COMMAS).map((part) => part.trim());
    for (const typed of names.filter(nameKey)) {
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
  function atTable([name, kind]) {
    const shown = shownName(name);
    const round = (label, key, onclick, face, repeatable = false) =>
      h(
        "button",
        {
          type: "button",
          class: "round",
          "aria-label": label,
          "data-key": key,
          "data-repeatable": repeatable,
          onclick,
        },
        face,
      );
    const change = msg("{name}: {animal}. Change", { name: shown, animal: menu.animal_names[kind] });
    return h(
      "li",
      { "data-animal": kind },
      round(change, `animal ${name}`, () => nextAnimal(name), animal(kind), true),
      named(name),
      round(msg("Leave {name} out", { name: shown }), `out ${name}`, () => unseat(name), icon("close")),
    );
  }
  function onBench([name, kind]) {
    const label = msg("Add {name}", { name: shownName(name) });
    return h(
      "button",
      { type: "button", "aria-label": label, onclick: () => seat(name) },
      animal(kind),
      named(name),
      icon("plus"),
    );
  }
  function redraw() {
    const waiting = [...remembered].filter(([name]) => !seated.has(name));
    fill(table, [...seated].map(atTable));
    fill(bench, waiting.slice(0, OFFERED).map(onBench));
  }
  /** Only animals that were chosen here are stored, so that a stand-in never replaces someone's own. */
  async function saveAnimals() {
    const chosen = [...seated].filter(([name]) => changed.has(name));
    if (chosen.length) await send("/ui/animals", { animals: Object.fromEntries(chosen) });
  }
  for (const [name, kind] of Object.entries(animals)) remembered.set(name, kind);
  for (const name of players) if (!DELETED.test(name)) seat(name);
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
    saveAnimals,
  };
}
