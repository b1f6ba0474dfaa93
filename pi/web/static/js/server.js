// Talking to dicecam: requests, and the live stream that reconnects by itself.

import { change, store } from "./store.js";
import { msg } from "./words.js";

const SILENCE_MS = 12000; // the server speaks every 5 s, and a pulled plug closes no connection
const RETRY_MS = 1000;

export class Refusal extends Error {
  constructor(message, status, { code = null, about = null } = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.about = about;
  }
}

export async function request(path, options) {
  let response;
  try {
    response = await fetch(path, options);
  } catch (error) {
    throw error.name === "AbortError" ? error : new Refusal(msg("Can't reach dicecam. Is it switched on?"));
  }
  if (response.ok) return response;
  if (response.status === 401) change({ paired: false });
  const answer = await response.json().catch(() => ({}));
  throw new Refusal(answer.message ?? msg("That did not work. Try again."), response.status, answer);
}

export const get = async (path, signal) => (await request(path, { signal })).json();

export async function send(path, body = {}, { method = "POST", signal = null } = {}) {
  const headers = { "Content-Type": "application/json" };
  return (await request(path, { method, headers, body: JSON.stringify(body), signal })).json();
}

export const remove = (path, body) => send(path, body, { method: "DELETE" });

export const checkSession = async () => change(await get("/ui/session"));

/** Follow the game for as long as the page is open. `listener` hears what happened, after it is shown. */
export function follow(listener) {
  let source;
  let timer;
  const reconnectIn = (ms) => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      change({ online: false });
      connect();
    }, ms);
  };
  function connect() {
    source?.close();
    clearTimeout(timer);
    // A browser allows six connections to one host, so tabs that no one sees must let go of theirs.
    if (document.hidden && !listener.audible()) return;
    source = new EventSource("/ui/stream");
    reconnectIn(SILENCE_MS);
    source.addEventListener("open", () => checkSession().catch(() => reconnectIn(RETRY_MS)));
    source.addEventListener("open", () => change({ connections: store.connections + 1 }));
    for (const name of ["open", "written"]) source.addEventListener(name, () => change({ writes: store.writes + 1 }));
    source.addEventListener("session", () => checkSession().catch(() => reconnectIn(RETRY_MS)));
    source.addEventListener("change", ({ data }) => {
      reconnectIn(SILENCE_MS);
      const news = JSON.parse(data);
      change({ state: news.state, online: true });
      listener.hear(news);
    });
    source.addEventListener("error", () => {
      source.close();
      change({ online: false });
      reconnectIn(RETRY_MS);
    });
  }
  document.addEventListener("visibilitychange", () => (document.hidden && listener.audible()) || connect());
  connect();
}
