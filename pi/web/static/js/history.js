// Looking back: past games, each player's figures, and whether the dice are fair.

import { faceChart } from "./charts.js";
import { action } from "./dialogs.js";
import { animal, button, card, fill, h, named, picture, table, unseen, when } from "./dom.js";
import { get } from "./server.js";

const SECTIONS = { games: "Games", players: "Players", fairness: "Fair dice?", records: "Your data" };

const VERDICTS = {
  "too-few": "Too few throws to tell",
  fair: "They look fair",
  suspect: "Worth watching",
  unfair: "They look unfair",
};

export function lookBack(current, ...children) {
  const links = Object.entries(SECTIONS).map(([page, label]) =>
    h("a", { href: `#${page}`, "aria-current": page === current ? "page" : null }, label),
  );
  return h("div", { class: "page" }, h("nav", { class: "sections", "aria-label": "Look back" }, links), children);
}

export const player = (name, kind) => h("span", { class: "player" }, animal(kind), named(name));

export const signed = (number) => {
  const rounded = Math.round(number * 10) / 10;
  return rounded < 0 ? `−${-rounded}` : `${rounded > 0 ? "+" : ""}${Math.abs(rounded)}`;
};

export const LUCK = "Luck is how many points a player's rolls came to, above or below their exact expectation.";

const gameLink = ({ id, title, started_at, over, players }) =>
  h(
    "a",
    { class: "card game", href: `#game/${id}` },
    h("h2", {}, title, h("small", {}, when(started_at), !over && " · not finished")),
    h("ul", {}, players.map(({ name, animal: kind, score, won }) =>
      h("li", {}, player(name, kind), won && [picture("crown", "crown"), unseen("won with")], h("strong", {}, score)),
    )),
  );

export async function gamesPage(main, signal) {
  const list = h("div", { class: "cards" });
  let before = "";
  async function loadMore() {
    const { games, more, notices } = await get(`/ui/games?before=${encodeURIComponent(before)}`, signal);
    list.append(...games.map(gameLink));
    before = games[games.length - 1]?.id;
    older.hidden = !more;
    return notices;
  }
  const older = button("Older games", action(loadMore));
  const notices = (await loadMore()).map((notice) => h("p", { class: "card" }, notice));
  const games = list.firstChild ? list : card("No games yet", h("p", {}, "Play one, and it will be here."));
  fill(main, lookBack("games", notices, games, older));
}

export async function playersPage(main, signal) {
  const { players } = await get("/ui/players", signal);
  const rows = players.map((each) => [player(each.name, each.animal), each.games, each.wins, each.best_turn, signed(each.luck)]);
  const figures = table("Players' figures", ["Player", "Games", "Wins", "Best turn", "Luck"], rows);
  fill(main, lookBack("players", card("Players", figures, h("p", { class: "soft" }, LUCK))));
}

export async function fairnessPage(main, signal) {
  const result = h("div");
  const span = h(
    "select",
    { onchange: action(load) },
    h("option", { value: "" }, "All games"),
    [20, 5, 1].map((games) => h("option", { value: games }, games > 1 ? `The last ${games} games` : "The last game")),
  );
  async function load() {
    const test = await get(`/ui/fairness?games=${span.value}`, signal);
    const figures = test.verdict !== "too-few" && ` Chi-square ${test.chi_square.toFixed(2)}, p = ${test.p_value.toPrecision(2)}.`;
    fill(result, card(
      VERDICTS[test.verdict],
      h("p", {}, test.text),
      faceChart(test),
      h("p", { class: "soft" }, "The dashed line is what fair dice would average.", figures),
    ));
  }
  await load();
  fill(main, lookBack("fairness", result, h("label", { class: "field" }, "Count the throws of", span)));
}
