// Starting a game. The last one's choices are filled in, so it takes three taps at most.

import { action, sheet } from "./dialogs.js";
import { animal, button, fill, h, icon, named } from "./dom.js";
import { get, send } from "./server.js";
import { store } from "./store.js";

const OTHER = "other";
const OFFERED = 10; // as buttons; those who played longer ago are recognised when typed

export async function newGame() {
  const menu = await get("/ui/menu");
  const { body, close } = sheet("New game");
  const { state } = store;
  const players = playerPicker(menu, state);
  const rules = h("div", { class: "stack" });
  let game;
  let fields;

  function choose(picked) {
    game = picked;
    fields = game.options.map((option) => ruleField(option, game.name === state.game ? state.rules[option.name] : null));
    fill(rules, fields.map(({ element }) => element));
  }
  choose(menu.games.find(({ name }) => name === state.game) ?? menu.games[0]);

  const games = menu.games.map((each) =>
    h(
      "label",
      { class: "choice" },
      h("input", { type: "radio", name: "game", checked: each === game, onchange: () => choose(each) }),
      h("span", {}, h("strong", {}, each.title), h("small", {}, each.summary)),
    ),
  );
  const first = select(menu.first, state.first);
  const start = action(async () => {
    const changed = fields.filter((field) => field.value() !== field.option.default);
    const seated = players.seated();
    await send("/api/games", {
      game: game.name,
      players: [...seated.keys()],
      rules: Object.fromEntries(changed.map((field) => [field.option.name, field.value()])),
      first: first.value,
    });
    close();
    await send("/ui/animals", { animals: Object.fromEntries(seated) });
  });

  fill(
    body,
    h("fieldset", { class: "games" }, h("legend", { class: "unseen" }, "Game"), games),
    players.element,
    h("label", { class: "field" }, "Who starts", first),
    h("details", {}, h("summary", {}, "House rules"), rules),
    button("Start", start, { class: "big go sticky", symbol: "go" }),
  );
}

const select = (choices, current) =>
  h("select", {}, choices.map(({ value, label }) => h("option", { value, selected: value === current }, label)));

function ruleField(option, current) {
  const wanted = current ?? option.default;
  const usual = option.choices.some(({ value }) => value === wanted);
  const choices = option.free_form ? [...option.choices, { value: OTHER, label: "Something else…" }] : option.choices;
  const menu = select(choices, usual || !option.free_form ? wanted : OTHER);
  const typed = h("input", {
    "aria-label": `${option.label}: ${option.free_form}`,
    placeholder: option.free_form,
    value: usual ? "" : wanted,
    hidden: menu.value !== OTHER,
  });
  menu.addEventListener("change", () => (typed.hidden = menu.value !== OTHER));
  return {
    option,
    element: h("div", { class: "field" }, h("label", { class: "field" }, option.label, menu), typed),
    value: () => (menu.value === OTHER ? typed.value : menu.value),
  };
}

function playerPicker(menu, state) {
  const remembered = new Map(menu.players.map(({ name, animal }) => [name, animal]));
  const seated = new Map(state.players.map((name) => [name, state.animals[name]]));
  for (const [name, kind] of seated) remembered.set(name, kind);
  const [table, bench] = [h("ol", { class: "seats" }), h("div", { class: "chips" })];
  const input = h("input", { "aria-label": "A new player's name", placeholder: "New player", maxlength: menu.name_chars });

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
  function seatTyped() {
    const typed = input.value.trim();
    const name = [...remembered.keys()].find((known) => known.toLowerCase() === typed.toLowerCase()) ?? typed;
    if (name && !seated.has(name)) seat(name);
    input.value = "";
  }
  function redraw() {
    const round = (label, key, onclick, face) =>
      h("button", { type: "button", class: "round", "aria-label": label, "data-key": key, onclick }, face);
    fill(table, [...seated].map(([name, kind]) =>
      h(
        "li",
        { "data-animal": kind },
        round(`${name} is the ${kind}. Change`, `animal ${name}`, () => seat(name, 1), animal(kind)),
        named(name),
        round(`Leave ${name} out`, `out ${name}`, () => (seated.delete(name), redraw()), icon("close")),
      ),
    ));
    fill(bench, [...remembered].filter(([name]) => !seated.has(name)).slice(0, OFFERED).map(([name, kind]) =>
      h("button", { type: "button", "aria-label": `Add ${name}`, onclick: () => seat(name) }, animal(kind), named(name), icon("plus")),
    ));
  }
  redraw();

  const adder = h("form", { class: "row joined", onsubmit: action(seatTyped) }, input, h("button", {}, "Add"));
  return {
    element: h("fieldset", { class: "stack" }, h("legend", {}, "Players, in order. Tap an animal to change it."), table, bench, adder),
    seated() {
      seatTyped(); // a name that was typed but not added was meant to play
      return seated;
    },
  };
}
