// The frame round every page: navigation, notices, and which page is showing.

import { toast } from "./dialogs.js";
import { fill, h, icon, update } from "./dom.js";
import { fairnessPage, gamesPage, playersPage } from "./history.js";
import { playPage } from "./play.js";
import { recordsPage } from "./records.js";
import { scorecardPage } from "./scorecard.js";
import { Refusal, checkSession, follow } from "./server.js";
import { setupPage } from "./setup.js";
import { audible, sound, toggleSound } from "./sound.js";
import { change, store, watch } from "./store.js";

const TABS = [
  { page: "play", label: "Play", symbol: "dice" },
  { page: "tv", label: "TV", symbol: "tv" },
  { page: "games", label: "Look back", symbol: "chart" },
  { page: "setup", label: "Set up", symbol: "camera" },
];

const PAGES = new Map([
  ["play", { tab: "play", show: (main, signal) => playPage(main, signal, false) }],
  ["tv", { tab: "tv", show: (main, signal) => playPage(main, signal, true) }],
  ["games", { tab: "games", show: gamesPage }],
  ["game", { tab: "games", show: scorecardPage }],
  ["players", { tab: "games", show: playersPage }],
  ["fairness", { tab: "games", show: fairnessPage }],
  ["records", { tab: "games", show: recordsPage }],
  ["setup", { tab: "setup", show: setupPage }],
]);

const element = (id) => document.getElementById(id);
let leaving = new AbortController();
let tab = "play";

async function showPage() {
  leaving.abort();
  leaving = new AbortController();
  const [name, argument] = location.hash.slice(1).split("/");
  const page = PAGES.get(name) ?? PAGES.get("play");
  tab = page.tab;
  document.body.dataset.page = tab;
  change({});
  try {
    await page.show(fill(element("main")), leaving.signal, argument);
  } catch (error) {
    if (error instanceof Refusal) toast(error.message);
    else if (error.name !== "AbortError") throw error;
  }
}

function navigation() {
  const links = TABS.map(({ page, label, symbol }) =>
    h("a", { href: `#${page}`, "data-key": page, "aria-current": page === tab ? "page" : null }, icon(symbol), label),
  );
  const onclick = () => (toggleSound(), change({}));
  const attributes = { type: "button", "data-key": "sound", "aria-pressed": audible(), onclick };
  return [links, h("button", attributes, icon(audible() ? "sound" : "quiet"), "Sound")];
}

function notices({ state, online }) {
  if (!state) return [];
  if (!online) return ["Lost touch with dicecam. Trying again…"];
  return [
    ...Object.values(state.faults),
    state.teaching && "Nothing is scored while dice are being taught. Finish or cancel that under Set up.",
    state.menu && `New game from the buttons: ${state.menu}. Stop shows the next choice, and Continue picks it.`,
    state.pairing_asked && "A device is asking to pair. If it is yours, hold Stop on the tray for 5 seconds.",
  ].filter(Boolean);
}

function tell(events, state) {
  const words = events.map(({ call }) => call).filter(Boolean).join(" ");
  if (words) element("calls").textContent = words; // for screen readers
  sound(new Set(events.map(({ event }) => event)), words, state.roll);
  // These change nothing on the board, and would otherwise be lost on those with no sound.
  for (const { event, call } of events) if (event === "refused" || event === "notice") toast(call);
}

watch(() => {
  update(element("nav"), [tab, audible()], navigation);
  const lines = notices(store);
  update(element("notices"), lines, () => lines.map((line) => h("p", {}, icon("warn"), line)));
});

// A page that was opened during an outage could not fetch what it shows.
let wasLost = false;
watch(() => {
  const back = wasLost && store.online;
  wasLost = store.state !== null && !store.online;
  if (back && !element("main").firstChild) showPage();
});

window.addEventListener("hashchange", showPage);
follow({ hear: tell, audible });
checkSession().then(showPage, showPage); // first, or a paired phone would be asked to pair for a moment
