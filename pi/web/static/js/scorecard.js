// One game, turn by turn. Any die on it can be tapped to mend it.

import { scoreChart } from "./charts.js";
import { action, confirm } from "./dialogs.js";
import { die } from "./dice.js";
import { button, card, fill, h, picture, table, unseen } from "./dom.js";
import { LUCK, lookBack, player, signed } from "./history.js";
import { mendRoll } from "./mend.js";
import { pairedAction } from "./pairing.js";
import { goal } from "./race.js";
import { get, remove } from "./server.js";
import { store, watch } from "./store.js";

export async function scorecardPage(main, signal, gameId) {
  async function load() {
    const game = await get(`/ui/games/${gameId}`, signal);
    const mend = pairedAction((roll, index) => mendRoll(gameId, roll, index).then(load));
    const past = store.state?.game_id !== gameId;
    fill(main, lookBack("games", summary(game), turns(game, mend), past && button("Delete this game", forget)));
  }
  const forget = pairedAction(async () => {
    if (!(await confirm("Delete this game?", h("p", {}, "Its scores and pictures go for good."), "Delete"))) return;
    await remove(`/ui/games/${gameId}`);
    location.hash = "games";
  });
  let revision = store.state?.revision;
  await load();
  watch(() => {
    if (store.state?.game_id === gameId && store.state.revision !== revision) action(load)();
    revision = store.state?.revision;
  }, signal);
}

function summary(game) {
  const rows = game.players.map((name) => [
    [player(name, game.animals[name]), game.winners.includes(name) && [picture("crown", "crown"), unseen("winner")]],
    h("strong", {}, game.scores[name]),
    game.tallies[name].best_turn,
    signed(game.tallies[name].luck),
  ]);
  return card(
    [game.title, h("small", {}, [goal(game), ...game.house_rules].join(" · "))],
    scoreChart(game),
    table("Scores", ["Player", "Score", "Best turn", "Luck"], rows),
    h("p", { class: "soft" }, LUCK),
  );
}

function rolled(roll, mend) {
  const dice = roll.values.map((value, index) =>
    h(
      "button",
      { type: "button", class: "die-button", "data-key": `${roll.number} ${index}`, onclick: () => mend(roll, index) },
      unseen("Mend this die: "),
      die(value, { dead: roll.dead[index] }),
    ),
  );
  return h("span", { class: "throw" }, dice);
}

function turns(game, mend) {
  const row = (name, heading, moves, result) =>
    h(
      "li",
      {},
      h("div", { class: "who" }, player(name, game.animals[name]), h("small", {}, heading), result),
      h("div", { class: "throws" }, moves.filter(({ move }) => move === "roll").map((roll) => rolled(roll, mend))),
    );
  const rows = [
    ...game.roll_off.map((roll) => row(roll.player, "to start", [roll])),
    ...game.turns.map((turn) =>
      row(turn.player, `round ${turn.round}`, turn.moves, h("span", { class: "result" }, signed(turn.points), turn.ended && [" → ", h("strong", {}, turn.score)])),
    ),
  ];
  return card(
    ["Every turn", h("small", {}, rows.length ? "Newest first. Tap a die that was misread." : "No one has rolled yet.")],
    h("ol", { class: "turns" }, rows.reverse()),
  );
}
