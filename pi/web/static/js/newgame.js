// Starting a game. The last players and each game's last rules are filled in, so it takes three taps at most.

import { action, confirm, sheet } from "./dialogs.js";
import { button, fill, h, radioCard, select } from "./dom.js";
import { houseRules } from "./rules.js";
import { playerPicker } from "./seats.js";
import { get, Refusal, send } from "./server.js";
import { store } from "./store.js";
import { stopAutoplay } from "./virtual.js";
import { msg } from "./words.js";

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
  const stillHere = menu.last.players.filter((name) => !menu.last.left.includes(name));
  const players = playerPicker(menu, { players: stillHere, animals: {} });
  const rules = houseRules();
  const summary = h("p", { class: "soft game-summary" });
  const first = select(menu.first, menu.last.first);
  const people = h(
    "div",
    { class: "stack" },
    players.element,
    h("label", { class: "field" }, msg("Who starts"), first),
  );
  const remembered = new Map([...Object.entries(menu.last.rules), [state.game, state.rules]]);
  let game;

  function choose(picked) {
    if (game) remembered.set(game.name, rules.changed());
    game = picked;
    fill(summary, game.summary);
    people.hidden = !game.has_players;
    rules.offer(game, remembered.get(game.name) ?? {});
  }
  choose(menu.games.find(({ name }) => name === state.game) ?? menu.games[0]);

  const games = menu.games.map((each) => radioCard("game", each.title, each === game, () => choose(each)));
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
    if (game.has_players) await players.saveAnimals();
  });

  fill(
    body,
    h("fieldset", { class: "games" }, h("legend", { class: "unseen" }, msg("Game")), games),
    summary,
    rules.tables,
    people,
    rules.element,
    h("div", { class: "stack sticky" }, rules.unusual, button(msg("Start"), start, { class: "big go", symbol: "go" })),
  );
}
