// Each player's animal, running towards the flag.

import { die } from "./dice.js";
import { animal, button, h, icon, isLong, named, picture, unseen, update } from "./dom.js";
import { peopleSheet } from "./people.js";
import { store } from "./store.js";
import { msg } from "./words.js";

export function goal({ target, rounds, has_players }) {
  if (!has_players) return msg("No players, and no score");
  if (rounds) return msg("Highest after round {rounds}", { rounds });
  return target ? msg("First to {target}", { target }) : msg("Highest score wins");
}

function lane(name, kind) {
  const badge = h("span", { class: "badge" });
  const score = h("span", { class: "score" });
  const track = h("span", { class: "track" }, h("i", { class: "pending" }), h("i", { class: "run" }), animal(kind));
  const element = h(
    "li",
    { "data-animal": kind },
    h("span", { class: ["name", isLong(name) && "long"] }, named(name)),
    badge,
    score,
    h("span", { class: "course", "aria-hidden": true }, track, picture("flag", "flag")),
  );

  function show(state) {
    const playing = state.player === name;
    const pending = playing ? state.turn_total : 0;
    const progress = state.progress[name];
    const facts = {
      playing,
      won: state.winners.includes(name),
      left: state.left.includes(name),
      out: state.out.includes(name),
      rolled: Object.entries(state.roll_off ?? {}).find(([who]) => who === name)?.[1],
    };
    element.setAttribute("aria-current", playing);
    element.classList.toggle("won", facts.won);
    element.classList.toggle("gone", Boolean(facts.left));
    element.style.setProperty("--run", progress);
    element.style.setProperty("--reach", state.target ? Math.min(1, progress + pending / state.target) : progress);
    update(badge, facts, () => [
      facts.rolled && die(facts.rolled),
      facts.won && [picture("crown", "crown"), unseen(msg("winner"))],
      facts.left ? msg("has left") : facts.out && !facts.won && msg("out"),
      playing && icon("dice"),
    ]);
    update(score, [state.scores[name], pending], () => [
      h("strong", {}, state.scores[name]),
      pending > 0 && h("small", {}, `+${pending}`, unseen(msg("not banked yet"))),
    ]);
  }
  return { element, show };
}

export function race(forTv) {
  const heading = h("div", { class: "goal" });
  const list = h("ol", { class: "lanes" });
  let lanes = [];

  function show(state) {
    const changeable = !forTv && store.paired && state.has_players;
    update(heading, [goal(state), state.house_rules, changeable], () => [
      h("h2", {}, goal(state)),
      changeable && button(msg("Players"), peopleSheet, { symbol: "pencil" }),
      state.house_rules.length > 0 && h("p", {}, state.house_rules.join(" · ")),
    ]);
    // The lanes are kept, so that the animals run to their new places.
    update(list, [state.players, state.animals], () => {
      lanes = state.players.map((name) => lane(name, state.animals[name]));
      return lanes.map(({ element }) => element);
    });
    list.dataset.upTo = [2, 3, 4, 8, 16, 32].find((most) => state.players.length <= most);
    for (const each of lanes) each.show(state);
  }
  return { element: h("section", { class: "race", "aria-label": msg("Scores"), tabindex: 0 }, heading, list), show };
}
