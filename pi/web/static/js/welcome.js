// The first visit: a language, pairing, aiming the camera, a test throw, names, and a game.

import { action, toast } from "./dialogs.js";
import { die } from "./dice.js";
import { button, fill, h, update } from "./dom.js";
import { showPageIn } from "./language.js";
import { mayLeaveGame } from "./newgame.js";
import { waysToPair } from "./pairing.js";
import { liveView } from "./photo.js";
import { playerPicker } from "./seats.js";
import { get, Refusal, remove, send } from "./server.js";
import { chosen, store, toggle, watch } from "./store.js";
import { LANGUAGE, msg } from "./words.js";

const FRAME_MS = 200;
const TEST_GAME = "free"; // Dice that are thrown while setting up are read, but score for no one.
const STAND_IN = /^Player \d+$/;
const UNFINISHED = "welcome-unfinished";
const SKIPPED = "welcome-skipped";

const STEPS = [
  { name: "language", title: msg("Welcome to dicecam"), show: languageStep },
  { name: "pair", title: msg("Show that you are in the room"), show: pairStep },
  { name: "aim", title: msg("Aim the camera"), show: aimStep },
  { name: "throw", title: msg("Try a throw"), show: throwStep },
  { name: "names", title: msg("Who is playing?"), show: namesStep },
  { name: "game", title: msg("Pick a game"), show: gameStep },
];

let seated = new Map(); // The names step fills this with each player's animal, by name.
let test = null; // While the test game runs, this holds its id and the choices of the game before it.

// The steps take one place in the browser's history, so that Back from a game never leads into them again.
const go = (step) => location.replace(`#welcome/${step}`);

const next = (label, onclick) => button(label, action(onclick), { class: "big go" });

const back = (step) => button(msg("Back"), () => go(step));

function remember(name, value) {
  if (chosen(name) !== value) toggle(name);
}

function leave() {
  remember(UNFINISHED, false);
  location.replace("#play");
}

async function play(choices) {
  await send("/api/games", choices);
  leave();
  // The test throws are no game to look back on. If there were none, there is nothing to delete.
  if (test) await remove(`/ui/games/${test.id}`).catch(() => {});
  test = null;
}

/** Open the first visit on a box that is new, and on the phone that began it, unless a page was asked for. */
export async function welcomeIfNew() {
  if (location.hash || location.pathname !== "/" || chosen(SKIPPED)) return;
  const box = await get("/ui/welcome").catch(() => ({}));
  if (box.new || (store.paired && chosen(UNFINISHED))) history.replaceState(null, "", "#welcome");
}

/** The page has no navigation, so a step that can't be shown must still offer a way on. */
function explain(error) {
  if (!(error instanceof Refusal)) throw error;
  return [h("p", { class: "trouble" }, error.message), next(msg("Try again"), () => location.reload())];
}

export async function welcomePage(main, signal, { argument }) {
  const asked = Math.max(
    0,
    STEPS.findIndex(({ name }) => name === argument),
  );
  const place = store.paired ? asked : Math.min(asked, 1);
  const { title, show } = STEPS[place];
  await new Promise((resolve) => watch(() => store.state && resolve(null), signal));
  const content = await show(signal).catch(explain);
  if (signal.aborted || !content) return;
  const heading = h("h2", { tabindex: -1 }, title);
  const count = msg("Step {step} of {steps}", { step: place + 1, steps: STEPS.length });
  const skip = action(async () => {
    remember(SKIPPED, true);
    if (test?.id === store.state.game_id) await play(test.before);
    else leave();
  });
  fill(
    main,
    h(
      "div",
      { class: "page welcome" },
      h("progress", { value: place + 1, max: STEPS.length, "aria-label": count }),
      h("section", { class: "card" }, heading, content),
      button(msg("Skip to the scoreboard"), skip, { class: "quiet-link" }),
    ),
  );
  heading.focus({ preventScroll: true });
}

async function languageStep(signal) {
  const { languages } = await get("/ui/languages", signal);
  function choose(language) {
    remember(UNFINISHED, true);
    go("pair");
    showPageIn(language);
  }
  const choice = ({ value, label }) =>
    button(label, () => choose(value), { lang: value, class: ["big", value === LANGUAGE && "primary"] });
  return [
    h("p", {}, msg("A few steps lead to your first game. Which language shall we speak?")),
    languages.map(choice),
  ];
}

async function pairStep(signal) {
  async function done() {
    await send("/ui/settings", { language: LANGUAGE });
    go("aim");
  }
  return store.paired ? done() : waysToPair(signal, action(done));
}

/** Resolves to false if the user would rather go on with the game in play. */
async function startTestGame() {
  if (store.state.game === TEST_GAME) return true;
  if (!(await mayLeaveGame(msg("Go on with the set-up")))) {
    leave();
    return false;
  }
  const { game, players, rules, first } = store.state;
  await send("/api/games", { game: TEST_GAME, players: [] });
  const started = new AbortController();
  await new Promise((resolve) => watch(() => store.state.game === TEST_GAME && resolve(null), started.signal));
  started.abort();
  test = { id: store.state.game_id, before: { game, players, rules, first } };
  return true;
}

async function aimStep(signal) {
  if (!(await startTestGame())) return null;
  return [
    h("p", {}, msg("Point it straight down from about 30 cm, so that the whole tray just fits in this picture.")),
    liveView("/ui/camera.jpg?overlay", FRAME_MS, signal),
    next(msg("Next"), () => go("throw")),
  ];
}

async function throwStep(signal) {
  if (!(await startTestGame())) return null;
  const earlier = JSON.stringify(store.state.roll);
  const result = h("div", { class: "stack test-throw", role: "status" });
  const answer = h("div", { class: "stack" });
  watch(() => {
    const { roll, question } = store.state;
    const values = JSON.stringify(roll) === earlier ? null : roll?.values;
    update(result, [values, question?.reason], () => {
      if (question) return h("p", { class: "trouble" }, question.reason);
      if (!values)
        return h("p", { class: "instruction" }, msg("Throw a few dice into the tray, and take your hand away."));
      const dice = values.map((value) => die(value));
      return [h("p", { class: "instruction" }, msg("Is this what you threw?")), h("div", { class: "read-dice" }, dice)];
    });
    const read = Boolean(values && !question);
    update(answer, read, () => read && next(msg("That's right"), () => go("names")));
  }, signal);
  const help = h(
    "details",
    {},
    h("summary", {}, msg("Nothing, or the wrong dice?")),
    h(
      "div",
      { class: "stack" },
      h(
        "p",
        {},
        msg(
          "Add light, bring the camera nearer, and throw again. Dice with numerals or pictures can be taught later, under Set up.",
        ),
      ),
      h(
        "div",
        { class: "row even" },
        back("aim"),
        button(msg("Go on anyway"), () => go("names")),
      ),
    ),
  );
  return [result, answer, help];
}

async function namesStep(signal) {
  const menu = await get("/ui/menu", signal);
  menu.players = menu.players.filter(({ name }) => !STAND_IN.test(name));
  const players = playerPicker(menu, {
    ...store.state,
    players: [...seated.keys()],
    animals: Object.fromEntries(seated),
  });
  function done() {
    const picked = players.seated();
    if (!picked) return;
    if (!picked.size) throw new Refusal(msg("No one is playing yet. Add a player."));
    seated = picked;
    toast(""); // An earlier refusal no longer holds.
    go("game");
  }
  return [players.element, next(msg("Next"), done)];
}

async function gameStep(signal) {
  if (!seated.size) return go("names"); // The page has been loaded again, and the names are gone.
  const { games } = await get("/ui/menu", signal);
  const start = action(async (game) => {
    // Someone else may have started a game while this phone was being set up.
    if (store.state.game !== TEST_GAME && !(await mayLeaveGame(msg("Start the new game")))) return;
    await play({ game, players: [...seated.keys()] });
    await send("/ui/animals", { animals: Object.fromEntries(seated) });
  });
  const choice = ({ name, title, summary }) =>
    h(
      "button",
      { type: "button", class: "first-game", onclick: () => start(name) },
      h("strong", {}, title),
      h("small", {}, summary),
    );
  return [games.filter((game) => game.has_players).map(choice), back("names")];
}
