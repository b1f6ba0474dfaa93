// Looking back: past games, each player's figures, and whether the dice are fair.

import { faceChart } from "./charts.js";
import { action } from "./dialogs.js";
import { animal, button, card, fill, h, icon, named, picture, table, unseen, update } from "./dom.js";
import { keepFresh } from "./fresh.js";
import { pairingCard } from "./pairing.js";
import { get } from "./server.js";
import { decimal, msg, plural, when } from "./words.js";

const SECTIONS = {
  games: msg("Games"),
  players: msg("Players"),
  fairness: msg("Fair dice?"),
  records: msg("Your data"),
};

const VERDICTS = {
  "too-few": msg("Too few throws to tell"),
  fair: msg("They look fair"),
  suspect: msg("Worth watching"),
  unfair: msg("They look unfair"),
};

export function lookBack(current, ...children) {
  const links = Object.entries(SECTIONS).map(([page, label]) =>
    h("a", { href: `#${page}`, "aria-current": page === current ? "page" : null }, label),
  );
  return h("div", { class: "page" }, h("nav", { class: "sections", "aria-label": msg("Look back") }, links), children);
}

export const player = (name, kind) => h("span", { class: "player" }, animal(kind), named(name));

export const signed = (number) => {
  const rounded = Math.round(number * 10) / 10;
  return rounded < 0 ? `−${decimal(-rounded)}` : `${rounded > 0 ? "+" : ""}${decimal(Math.abs(rounded))}`;
};

export const LUCK = msg("Luck is how many points a player's rolls came to, above or below their exact expectation.");

const gameLink = ({ id, title, started_at, over, players }) =>
  h(
    "a",
    { class: "card game", href: `#game/${id}`, "data-key": id },
    h("h2", {}, title, h("small", {}, when(started_at), !over && players.length > 0 && [" · ", msg("not finished")])),
    h(
      "ul",
      {},
      players.map(({ name, animal: kind, score, won }) =>
        h(
          "li",
          {},
          player(name, kind),
          won && [picture("crown", "crown"), unseen(msg("won with"))],
          h("strong", {}, score),
        ),
      ),
    ),
  );

const noGames = () => card(msg("No games yet"), h("p", {}, msg("Play one, and it will be here.")));

/** What stands in for any of these pages on a device that is not paired. */
export const pairToLookBack = (main) =>
  fill(
    main,
    h(
      "div",
      { class: "page" },
      pairingCard(msg("Only a paired device can look back at past games and their players.")),
    ),
  );

export const warnings = (lines) => lines.map((line) => h("p", { class: "warning" }, icon("warn"), line));

/** `place.pages` is how often "Older games" has lengthened the list, which Back must find as it was. */
export async function gamesPage(main, signal, { place }) {
  const content = h("div", { class: "stack" });
  const older = button(msg("Older games"), action(lengthen));
  let newest = 0;
  place.pages ??= 1;

  function lengthen() {
    place.pages += 1;
    return load();
  }
  async function load() {
    const own = ++newest;
    const games = [];
    let answer = { more: true };
    for (let page = 0; page < place.pages && answer.more; page += 1) {
      answer = await get(`/ui/games?before=${encodeURIComponent(games.at(-1)?.id ?? "")}`, signal);
      games.push(...answer.games);
    }
    if (own !== newest) return;
    older.hidden = !answer.more;
    update(content, [games, answer.notices], () => [
      warnings(answer.notices),
      games.length ? h("div", { class: "cards" }, games.map(gameLink)) : noGames(),
    ]);
  }
  await keepFresh(load, signal);
  fill(main, lookBack("games", content, older));
}

/** A card for each game, since a good turn in one is a poor turn in another. */
function figuresByGame(players) {
  const figures = players.flatMap((who) => who.by_game.map((own) => ({ ...own, who })));
  const titles = new Map(figures.map(({ game, title }) => [game, title]));
  const headings = [msg("Player"), msg("Games"), msg("Wins"), msg("Best turn"), msg("Luck")];
  const row = ({ who, games, wins, best_turn, luck }) => [
    player(who.name, who.animal),
    games,
    wins,
    best_turn,
    signed(luck),
  ];
  const rows = (name) => figures.filter(({ game }) => game === name).map(row);
  if (!titles.size) return noGames();
  return [
    [...titles].map(([name, title]) => card(title, table(title, headings, rows(name)))),
    h("p", { class: "soft" }, LUCK),
  ];
}

export async function playersPage(main, signal) {
  const figures = h("div", { class: "stack" });
  await keepFresh(async () => {
    const { players } = await get("/ui/players", signal);
    update(figures, players, () => figuresByGame(players));
  }, signal);
  fill(main, lookBack("players", figures));
}

function verdict(test) {
  const figures =
    test.verdict !== "too-few" &&
    msg("Chi-square {chi}, p = {p}.", {
      chi: decimal(test.chi_square, { minimumFractionDigits: 2, maximumFractionDigits: 2 }),
      p: decimal(test.p_value, {
        maximumSignificantDigits: 2,
        notation: test.p_value < 1e-6 ? "scientific" : "standard",
      }),
    });
  return card(
    VERDICTS[test.verdict],
    h("p", {}, test.text),
    faceChart(test),
    h("p", { class: "soft" }, msg("The dashed line is what fair dice would average."), " ", figures),
  );
}

export async function fairnessPage(main, signal, { place }) {
  const result = h("div");
  const option = (value, label) => h("option", { value, selected: String(value) === place.span }, label);
  const span = h(
    "select",
    { onchange: choose },
    option("", msg("All games")),
    [20, 5, 1].map((games) => option(games, plural("The last game", "The last {n} games", games))),
  );
  function choose() {
    place.span = span.value;
    update(result, null, () => card(msg("Counting…")));
    action(load)(); // a new action each time: the last choice must not be dropped as a second tap
  }
  async function load() {
    const games = span.value;
    const test = await get(`/ui/fairness?games=${games}`, signal);
    if (games === span.value) update(result, test, () => verdict(test));
  }
  await keepFresh(load, signal);
  fill(main, lookBack("fairness", h("label", { class: "field" }, msg("Count the throws of"), span), result));
}
