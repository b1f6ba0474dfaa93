// Starting a game. The last one's choices are filled in, so it takes three taps at most.

import { action, confirm, sheet } from "./dialogs.js";
import { button, fill, h, select } from "./dom.js";
import { playerPicker } from "./seats.js";
import { Refusal, get, send } from "./server.js";
import { store } from "./store.js";
import { stopAutoplay } from "./virtual.js";
import { msg } from "./words.js";

const OTHER = "other";

/** Resolves to true if no game is in play, or if the user agrees to leave it. */
export async function mayLeaveGame(yes) {
  const what = h("p", {}, msg("It is not finished. It stays under Look back, where it can be taken up again."));
  return !store.state.in_play || confirm(msg("Leave the game in play?"), what, yes, msg("Keep playing"));
}

export async function newGame() {
  stopAutoplay();
  const menu = await get("/ui/menu");
  const { body, close } = sheet(msg("New game"));
  const { state } = store;
  const players = playerPicker(menu, state);
  const rules = houseRules();
  const summary = h("p", { class: "soft game-summary" });
  const first = select(menu.first, state.first);
  const people = h(
    "div",
    { class: "stack" },
    players.element,
    h("label", { class: "field" }, msg("Who starts"), first),
  );
  let game;

  function choose(picked) {
    game = picked;
    fill(summary, game.summary);
    people.hidden = !game.has_players;
    rules.offer(game.options, game.name === state.game ? state.rules : {});
  }
  choose(menu.games.find(({ name }) => name === state.game) ?? menu.games[0]);

  const games = menu.games.map((each) =>
    h(
      "label",
      { class: "choice" },
      h("input", { type: "radio", name: "game", checked: each === game, onchange: () => choose(each) }),
      h("span", {}, h("strong", {}, each.title)),
    ),
  );
  const start = action(async () => {
    const seated = game.has_players ? players.seated() : new Map();
    if (!seated) return;
    if (game.has_players && !seated.size) throw new Refusal(msg("No one is playing yet. Add a player."));
    // If no confirmation was needed, the revision refuses the new game should someone roll meanwhile.
    const revision = store.state.in_play ? undefined : store.state.revision;
    if (!(await mayLeaveGame(msg("Start the new game")))) return;
    const asked = {
      game: game.name,
      players: [...seated.keys()],
      rules: rules.changed(),
      first: first.value,
      revision,
    };
    await send("/api/games", asked).catch(rules.explain);
    close();
    if (seated.size) await send("/ui/animals", { animals: Object.fromEntries(seated) });
  });

  fill(
    body,
    h("fieldset", { class: "games" }, h("legend", { class: "unseen" }, msg("Game")), games),
    summary,
    people,
    rules.element,
    h("div", { class: "stack sticky" }, rules.unusual, button(msg("Start"), start, { class: "big go", symbol: "go" })),
  );
}

/** The rules are folded away, but those that differ from the usual stand beside Start. */
function houseRules() {
  const unusual = h("p", { class: "trouble" });
  const list = h("div", { class: "stack" });
  const reset = button(msg("Use the usual rules"), () =>
    offer(
      fields.map(({ option }) => option),
      {},
    ),
  );
  const details = h("details", { oninput: summarise }, h("summary", {}, msg("House rules")), list);
  let fields = [];

  const changed = () => fields.filter((field) => field.value() !== field.option.default);

  function summarise() {
    fill(
      unusual,
      changed()
        .map((field) => msg("{rule}: {meaning}", { rule: field.option.label, meaning: field.meaning() }))
        .join(" · "),
    );
    reset.hidden = !changed().length;
  }
  function offer(options, chosen) {
    fields = options.map((option) => ruleField(option, chosen[option.name]));
    fill(
      list,
      fields.map(({ element }) => element),
    );
    summarise();
  }
  /** Show the field that a refusal is about. */
  function explain(error) {
    const field = error.code === "bad_rule" && fields.find(({ option }) => option.name === error.about.name);
    if (!field?.option.free_form) throw error;
    details.open = true;
    field.typed.focus();
    throw new Refusal(
      msg("“{rule}” must be {allowed}.", { rule: field.option.label, allowed: field.option.free_form }),
    );
  }
  return {
    element: [details, reset],
    unusual,
    offer,
    explain,
    changed: () => Object.fromEntries(changed().map((field) => [field.option.name, field.value()])),
  };
}

function ruleField(option, current) {
  const wanted = current ?? option.default;
  const usual = option.choices.some(({ value }) => value === wanted);
  // A value from the settings that the menu lacks, such as "yes" for "on", must not turn into the first choice.
  const extra = option.free_form
    ? [{ value: OTHER, label: msg("Something else…") }]
    : usual
      ? []
      : [{ value: wanted, label: wanted }];
  const menu = select([...option.choices, ...extra], usual || !option.free_form ? wanted : OTHER);
  const typed = h("input", {
    "aria-label": `${option.label}: ${option.free_form}`,
    placeholder: option.free_form,
    value: usual ? "" : wanted,
    hidden: menu.value !== OTHER,
  });
  menu.addEventListener("change", () => (typed.hidden = menu.value !== OTHER));
  return {
    option,
    typed,
    element: h("div", { class: "field" }, h("label", { class: "field" }, option.label, menu), typed),
    value: () => (menu.value === OTHER ? typed.value : menu.value),
    meaning: () => (menu.value === OTHER ? typed.value : menu.selectedOptions[0].text),
  };
}
