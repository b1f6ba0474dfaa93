// People come and go: joining, leaving, skipping a turn, finishing early, and each player's name and head start.

import { action, sheet, toast } from "./dialogs.js";
import { animal, button, fill, h, named, update } from "./dom.js";
import { move } from "./moves.js";
import { get, Refusal, send } from "./server.js";
import { store, watch } from "./store.js";
import { stopAutoplay } from "./virtual.js";
import { msg, shownName, wholeNumber } from "./words.js";

// These name their player, so they mean the same whatever has been rolled meanwhile.
const playerMove = (what, details) => move(what, { ...details, revision: undefined });

export function peopleSheet() {
  stopAutoplay();
  const { body, close, signal } = sheet(msg("Players"));
  const [list, ending] = [h("ul", { class: "list people" }), h("div", { class: "row" })];
  const input = h("input", {
    "aria-label": msg("A new player's name"),
    placeholder: msg("New player"),
    required: true,
  });
  const join = action(async () => {
    await playerMove("join", { name: input.value });
    input.value = "";
  });
  const endWith = (what) => action(() => move(what).then(close));

  function row(name, { animals, left }) {
    const [what, label] = left.includes(name) ? ["join", msg("Comes back")] : ["leave", msg("Leaves")];
    const about = (text) => ({ "aria-label": `${shownName(name)}: ${text}` });
    return h(
      "li",
      { class: what === "join" && "gone" },
      h("span", { class: "player" }, animal(animals[name]), named(name)),
      button(
        msg("Edit"),
        action(() => playerSheet(name)),
        { ...about(msg("Edit")), "data-key": `edit ${name}` },
      ),
      button(
        label,
        action(() => playerMove(what, { name })),
        { ...about(label), "data-key": `seat ${name}` },
      ),
    );
  }
  watch(() => {
    const { state } = store;
    update(list, [state.players, state.animals, state.left], () => state.players.map((name) => row(name, state)));
    update(
      ending,
      state.player,
      () =>
        state.player && [
          button(msg("Skip {name}", { name: shownName(state.player) }), endWith("skip"), {
            symbol: "next",
            "data-key": "skip",
          }),
          button(msg("Finish the game now"), endWith("finish"), { symbol: "tick" }),
        ],
    );
  }, signal);

  fill(
    body,
    list,
    h("form", { class: "row joined", onsubmit: join }, input, h("button", {}, msg("Joins"))),
    ending,
    h("p", { class: "soft" }, msg("Finishing gives the win to the highest score. Undo takes back any of these.")),
  );
}

async function playerSheet(name) {
  const { say } = await get("/ui/settings");
  const { body, close } = sheet(shownName(name));
  const field = (label, input, hint) =>
    h("label", { class: "field" }, label, input, hint && h("small", { class: "soft" }, hint));
  let [current, said] = [name, say[name] ?? ""];
  const called = h("input", { value: shownName(name), required: true });
  const spelling = h("input", { value: said, autocapitalize: "off" });
  const points = h("input", { inputmode: "numeric" });

  // Each step that succeeds is noted, so that Save can be tapped again after one is refused.
  const save = action(async () => {
    const given = wholeNumber(points.value);
    if (points.value.trim() && given === null)
      throw new Refusal(msg("A head start is a whole number of points, such as 50."));
    if (called.value.trim() !== shownName(current)) {
      const seat = store.state.players.indexOf(current);
      current = (await playerMove("rename", { name: current, to: called.value })).players[seat];
      if (said) await send("/ui/say", { name, as: "" });
      said = "";
    }
    if (spelling.value.trim() !== said) {
      const { warning } = await send("/ui/say", { name: current, as: spelling.value });
      said = spelling.value.trim();
      if (warning) toast(warning);
    }
    if (given !== null) await playerMove("head-start", { name: current, points: given });
    close();
  });

  fill(
    body,
    h(
      "form",
      { class: "stack", onsubmit: save },
      field(msg("Name"), called),
      field(
        msg("Say it as"),
        spelling,
        msg("Spell it as it sounds. Without this, a name that the voice can't read is called by its animal."),
      ),
      store.state.player &&
        field(
          msg("Head start"),
          points,
          msg("Points to add now. Those given before play are given again in a rematch."),
        ),
      h("button", { class: "primary" }, msg("Save")),
    ),
  );
}
