// Keeping what is fetched from the stored games up to date while it is on show.

import { Refusal } from "./server.js";
import { store, watch } from "./store.js";

const REST_MS = 700; // between two loads, so that a quick game and many viewers can't keep the Pi busy

/** Call `load` now, and again whenever a game or anything stored changes. Only the first can fail. */
export async function keepFresh(load, signal) {
  const version = () => [store.state?.game_id, store.state?.revision, store.writes].join();
  let loaded = version();
  let busy = false;
  await load();
  watch(async () => {
    if (busy) return;
    busy = true;
    while (loaded !== version() && !signal.aborted) {
      loaded = version();
      await load().catch((error) => {
        if (!(error instanceof Refusal || error.name === "AbortError")) throw error;
      });
      await new Promise((resolve) => setTimeout(resolve, REST_MS));
    }
    busy = false;
  }, signal);
}
