// What this page knows: the game as last pushed, whether it is paired, and the viewer's own choices.

export const store = {
  /** @type {State | null} */
  state: null,
  online: false,
  paired: false,
  demo: false,
  url: "",
  writes: 0, // how often something stored may have changed, outside the game in hand
  connections: 0, // how often the stream has been opened; dicecam may have restarted between two
};

const watchers = new Set();

export function change(news) {
  Object.assign(store, news);
  for (const watcher of watchers) watcher();
}

/** Call `watcher` now and after every change, until `signal` aborts. */
export function watch(watcher, signal) {
  if (signal?.aborted) return;
  watchers.add(watcher);
  signal?.addEventListener("abort", () => watchers.delete(watcher));
  watcher();
}

const choices = new Map();

export function chosen(name) {
  try {
    return choices.get(name) ?? localStorage.getItem(name) === "true";
  } catch {
    return false; // storage is blocked
  }
}

export function toggle(name) {
  choices.set(name, !chosen(name));
  try {
    localStorage.setItem(name, choices.get(name));
  } catch {
    // The choice then lasts for this visit only.
  }
  change({});
}
