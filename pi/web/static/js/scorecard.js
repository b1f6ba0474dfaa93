// One game, turn by turn. Any die on it can be tapped to mend it.

import { scoreChart } from "./charts.js";
import { confirm, toast } from "./dialogs.js";
import { die } from "./dice.js";
import { button, card, fill, h, icon, picture, scroller, table, unseen, update } from "./dom.js";
import { keepFresh } from "./fresh.js";
import { LUCK, lookBack, player, signed } from "./history.js";
import { mendRoll } from "./mend.js";
import { mayLeaveGame } from "./newgame.js";
import { pairedAction } from "./pairing.js";
import { goal, rulesInUse } from "./race.js";
import { sheetTable } from "./scoresheet.js";
import { get, remove, send } from "./server.js";
import { store } from "./store.js";
import { msg } from "./words.js";

export async function scorecardPage(main, signal, { argument: gameId }) {
  const path = `/ui/games/${gameId}`;
  const content = h("div", { class: "stack" });
  const mend = pairedAction((roll, index) => mendRoll(gameId, roll, index));
  const undoMend = pairedAction(async () => toast((await send(`${path}/undo-mend`)).changes));
  const takeUp = pairedAction(async () => {
    if (!(await mayLeaveGame(msg("Take up the other game")))) return;
    await send(`${path}/take-up`);
    location.hash = "play";
  });
  const forget = pairedAction(async () => {
    const what = h("p", {}, msg("Its scores and pictures go for good."));
    if (!(await confirm(msg("Delete this game?"), what, msg("Delete")))) return;
    await remove(path);
    location.replace("#games");
  });

  async function load() {
    let game;
    try {
      game = await get(path, signal);
    } catch (error) {
      if (error.status !== 404) throw error;
      return update(content, null, () =>
        card(msg("This game is gone"), h("p", {}, msg("It has been deleted. The others are under Games."))),
      );
    }
    const past = store.state?.game_id !== gameId;
    update(content, [game, past], () => [
      summary(game),
      Object.keys(game.sheets).length > 0 && sheetCard(game),
      past &&
        !game.winners.length &&
        button(msg("Take up this game again"), takeUp, { class: "primary", symbol: "go" }),
      // It keeps its place when there is nothing to undo, so that a mend does not move the dice below it.
      past
        ? button(msg("Undo the last mend"), undoMend, { symbol: "undo", disabled: !game.can_undo_mend })
        : h("a", { class: "button", href: "#play", "data-key": "play" }, icon("dice"), msg("Back to the game")),
      turns(game, mend),
      past && button(msg("Delete this game"), forget),
    ]);
  }
  await keepFresh(load, signal);
  fill(main, lookBack("games", content));
}

function sheetCard(game) {
  const filledOnly = ([name, boxes]) => [name, boxes.map((box) => ({ ...box, would: null }))];
  const sheets = Object.fromEntries(Object.entries(game.sheets).map(filledOnly));
  return card(msg("Score sheet"), scroller(msg("Score sheet"), sheetTable({ ...game, sheets })));
}

function summary(game) {
  const title = [game.title, h("small", {}, [goal(game), ...rulesInUse(game)].join(" · "))];
  if (!game.has_players) return card(title, h("a", { class: "button", href: "#fairness" }, msg("Fair dice?")));
  const rows = game.players.map((name) => [
    [
      player(name, game.animals[name]),
      game.winners.includes(name) && [picture("crown", "crown"), unseen(msg("winner"))],
      game.left.includes(name) && h("small", { class: "soft" }, " ", msg("has left")),
    ],
    h("strong", {}, game.scores[name]),
    game.tallies[name].best_turn,
    signed(game.tallies[name].luck),
  ]);
  return card(
    title,
    scoreChart(game),
    table(msg("Scores"), [msg("Player"), msg("Score"), msg("Best turn"), msg("Luck")], rows),
    h("p", { class: "soft" }, LUCK),
  );
}

function rolled(roll, mend) {
  const dice = roll.values.map((value, index) =>
    h(
      "button",
      { type: "button", class: "die-button", "data-key": `${roll.number} ${index}`, onclick: () => mend(roll, index) },
      unseen(msg("Mend this die:")),
      die(value, { dead: roll.dead[index] }),
    ),
  );
  return h("span", { class: "throw" }, dice);
}

const MOVE_WORDS = new Map([
  ["head-start", msg("head start")],
  ["join", msg("joins")],
  ["leave", msg("leaves")],
  ["rename", msg("has a new name")],
  ["skip", msg("is skipped")],
  ["finish", msg("The game is finished early.")],
]);

/** Each player's points add up to their score, row by row. */
function result({ player, points, pending, score, moves }) {
  if (!player) return h("strong", {}, moves[0].points);
  const open = pending > 0 && h("small", {}, `+${pending} `, msg("not banked yet"));
  return open && !points ? open : [signed(points), " → ", h("strong", {}, score), open];
}

function turns(game, mend) {
  function moveView(step) {
    if (step.move === "roll") return rolled(step, mend);
    const words = [MOVE_WORDS.get(step.move), step.words].filter(Boolean).join(" · ");
    return words && h("span", { class: "soft" }, words);
  }
  const row = (name, heading, moves, result) =>
    h(
      "li",
      {},
      h("div", { class: "who" }, name && player(name, game.animals[name]), h("small", {}, heading), result),
      h("div", { class: "throws" }, moves.map(moveView)),
    );
  function played(turn) {
    const heading = turn.player ? msg("round {round}", turn) : turn.round;
    return row(turn.player, heading, turn.moves, h("span", { class: "result" }, result(turn)));
  }
  const rows = [...game.roll_off.map((roll) => row(roll.player, msg("to start"), [roll])), ...game.rows.map(played)];
  return card(
    [
      msg("Every turn"),
      h("small", {}, rows.length ? msg("Newest first. Tap a die that was misread.") : msg("No one has rolled yet.")),
    ],
    h("ol", { class: "turns" }, rows.reverse()),
  );
}
