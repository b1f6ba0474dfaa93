// Making a move from this page.

import { send } from "./server.js";
import { store } from "./store.js";

let queue = Promise.resolve();

// For each revision at which this page held dice, the revision that the hold led to.
const afterHold = new Map();

/**
 * The revision says what this page was showing, so that two phones pressing together make one move. Moves go out in
 * the order of their taps, and a hold that is not on show yet does not make the next tap out of date.
 */
export function move(name, details = {}) {
  const { game_id, revision: seen } = store.state;
  const key = (revision) => `${store.connections} ${game_id} ${revision}`; // revisions start again after a restart

  async function make() {
    let revision = seen;
    while (afterHold.has(key(revision))) revision = afterHold.get(key(revision));
    const state = await send("/api/moves", { move: name, revision, ...details });
    if (name === "keep" && state.revision > revision) afterHold.set(key(revision), state.revision);
    return state;
  }
  const made = queue.then(make);
  queue = made.catch(() => null);
  return made;
}
