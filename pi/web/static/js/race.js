// Everyone's score. Where there is room, each player's animal runs towards the flag.

import { die } from "./dice.js";
import { animal, h, icon, named, picture, unseen, update } from "./dom.js";
import { onResize } from "./fit.js";
import { msg } from "./words.js";

// A lane's size, in its own em. The smallest and largest font sizes are shares of the list's.
const TRACK = { height: 3.3, width: 14, smallest: 0.85, largest: 2.2 };
const TILE = { height: 1.85, width: 10, smallest: 0.72, largest: 1.5 };

export function goal({ target, rounds, has_players }) {
  if (!has_players) return msg("No players, and no score");
  if (rounds) return msg("Highest after round {rounds}", { rounds });
  return target ? msg("First to {target}", { target }) : msg("Highest score wins");
}

/** The table of points and the house rules that the game is played by. */
export const rulesInUse = ({ table_name, house_rules }) => [table_name, ...house_rules].filter(Boolean);

/** @param {State} state */
function standing({ player, winners, left, out, done }, name) {
  if (winners.includes(name)) return "won";
  if (left.includes(name)) return "gone";
  if (name === player) return "playing";
  if (winners.length) return null;
  return out.includes(name) ? "out" : done.includes(name) ? "done" : null;
}

const BADGES = {
  won: () => [picture("crown", "crown"), unseen(msg("winner"))],
  gone: () => h("span", {}, msg("has left")),
  out: () => [icon("close"), h("span", {}, msg("out"))],
  done: () => [icon("tick"), h("span", {}, msg("finished"))],
  playing: () => icon("dice"),
};

function lane(name, kind) {
  const badge = h("span", { class: "badge" });
  const score = h("span", { class: "score" });
  const track = h("span", { class: "track" }, h("i", { class: "pending" }), h("i", { class: "run" }), animal(kind));
  const course = h("span", { class: "course", "aria-hidden": true }, track, picture("flag", "flag"));
  const element = h(
    "li",
    { "data-animal": kind },
    animal(kind),
    h("span", { class: "name" }, named(name)),
    badge,
    score,
    course,
  );

  /** @param {State} state */
  function show(state) {
    const stands = standing(state, name);
    const pending = stands === "playing" && !state.offers.length ? state.turn_total : 0;
    const progress = state.progress[name];
    const rolled = Object.entries(state.roll_off ?? {}).find(([who]) => who === name)?.[1];
    element.setAttribute("aria-current", stands === "playing");
    element.className = stands ?? "";
    element.style.setProperty("--run", progress);
    element.style.setProperty("--reach", state.target ? Math.min(1, progress + pending / state.target) : progress);
    update(badge, [stands, rolled], () => (rolled ? die(rolled) : BADGES[stands]?.()));
    update(score, [state.scores[name], pending], () => [
      h("strong", {}, state.scores[name]),
      pending > 0 && h("small", {}, `+${pending}`, unseen(msg("not banked yet"))),
    ]);
  }
  return { element, show };
}

/** Tracks if they fit, and otherwise tiles in as many columns as make them largest. */
function arrange(room, list, count) {
  const em = Number.parseFloat(getComputedStyle(room).fontSize);
  const [width, height] = [room.clientWidth / em, room.clientHeight / em];
  const inColumns = (shape, columns) => {
    const fitting = Math.min(height / Math.ceil(count / columns) / shape.height, width / columns / shape.width);
    return { shape, columns, size: Math.min(shape.largest, fitting) };
  };
  const tiles = [1, 2, 3, 4].map((columns) => inColumns(TILE, columns));
  const readable = tiles.filter(({ columns }) => columns === 1 || width / columns >= TILE.width * TILE.smallest);
  const tracks = inColumns(TRACK, 1);
  const best = tracks.size >= TRACK.smallest ? tracks : readable.reduce((a, b) => (b.size > a.size ? b : a));
  list.classList.toggle("tiles", best.shape === TILE);
  list.style.setProperty("--columns", best.columns);
  list.style.fontSize = `${Math.max(best.size, best.shape.smallest)}em`;
}

/** @param {State} state */
function goalLine(state) {
  if (state.to_beat !== null && state.player) {
    return h("h2", { class: "last-turn" }, msg("Last turn! {score} to beat", { score: state.to_beat }));
  }
  return [h("h2", {}, goal(state)), h("p", {}, rulesInUse(state).join(" · "))];
}

export function race(signal) {
  const heading = h("div", { class: "goal" });
  const list = h("ol", { class: "lanes" });
  const room = h("div", { class: "room", tabindex: 0, role: "group", "aria-label": msg("Players") }, list);
  let lanes = [];
  onResize(room, () => arrange(room, list, lanes.length), signal);

  /** @param {State} state */
  function show(state) {
    update(heading, [goal(state), rulesInUse(state), state.player && state.to_beat], () => goalLine(state));
    // The lanes are kept, so that the animals run to their new places.
    update(list, [state.players, state.animals], () => {
      lanes = state.players.map((name) => lane(name, state.animals[name]));
      arrange(room, list, lanes.length);
      return lanes.map(({ element }) => element);
    });
    for (const each of lanes) each.show(state);
  }
  return { element: h("section", { class: "race", "aria-label": msg("Scores") }, heading, room), show };
}
