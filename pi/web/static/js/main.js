// The frame round every page: navigation, notices, and which page is showing.

import { closeSheets, toast } from "./dialogs.js";
import { fill, h, icon, update } from "./dom.js";
import { fairnessPage, gamesPage, pairToLookBack, playersPage } from "./history.js";
import { playPage } from "./play.js";
import { recordsPage } from "./records.js";
import { scorecardPage } from "./scorecard.js";
import { checkSession, follow, Refusal } from "./server.js";
import { setupPage } from "./setup.js";
import { audible, sound, toggleSound } from "./sound.js";
import { change, store, watch } from "./store.js";
import { guardTaps } from "./taps.js";
import { welcomeIfNew, welcomePage } from "./welcome.js";
import { LANGUAGE, msg } from "./words.js";

const TABS = [
  { page: "play", label: msg("Play"), symbol: "dice" },
  { page: "tv", label: msg("TV"), symbol: "tv" },
  { page: "games", label: msg("Look back"), symbol: "chart" },
  { page: "setup", label: msg("Set up"), symbol: "camera" },
];

/** @type {Record<string, {tab: string, show: Function, needsPairing?: boolean}>} */
const PAGES = {
  play: { tab: "play", show: (main, signal) => playPage(main, signal, false) },
  tv: { tab: "tv", show: (main, signal) => playPage(main, signal, true) },
  games: { tab: "games", show: gamesPage, needsPairing: true },
  game: { tab: "games", show: scorecardPage }, // anyone may see the scorecard of the game in hand
  players: { tab: "games", show: playersPage, needsPairing: true },
  fairness: { tab: "games", show: fairnessPage, needsPairing: true },
  records: { tab: "games", show: recordsPage, needsPairing: true },
  setup: { tab: "setup", show: setupPage },
  welcome: { tab: "welcome", show: welcomePage },
};

// These events are also shown as text: with the sound off, the board alone would not explain them.
const SHOWN_EVENTS = new Set([
  "refused",
  "notice",
  "dice",
  "undo",
  "redo",
  "mend",
  "skip",
  "join",
  "leave",
  "finish",
  "rename",
  "head-start",
]);

// Other sites may frame this address, so it shows the TV view and leads nowhere else.
const TV_ONLY = location.pathname === "/tv";

const element = (id) => document.getElementById(id);
let leaving = new AbortController();
let tab = "play";
const places = new Map(); // where each address was left: its scroll, and whatever its page notes there
let place = {};
let shownAsPaired = false;

async function showPage() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  closeSheets();
  if (element("main").firstChild) place.top = scrollY;
  // We mark each history entry that we show, so a marked one means Back or Forward.
  place = (history.state?.seen && places.get(location.hash)) || { top: 0 };
  places.set(location.hash, place);
  history.replaceState({ seen: true }, "");
  const [name, argument] = TV_ONLY ? ["tv"] : location.hash.slice(1).split("/");
  const page = Object.hasOwn(PAGES, name) ? PAGES[name] : PAGES.play;
  tab = page.tab;
  document.body.dataset.page = tab;
  shownAsPaired = store.paired;
  change({});
  if (page.needsPairing && !store.paired) return pairToLookBack(element("main"));
  try {
    await page.show(fill(element("main")), signal, { argument, place });
    if (!signal.aborted) scrollTo(0, place.top);
  } catch (error) {
    if (error.code === "not_paired") pairToLookBack(element("main"));
    else if (error instanceof Refusal) toast(error.message);
    else if (error.name !== "AbortError") throw error;
  }
}

function navigation() {
  const links = TABS.map(({ page, label, symbol }) =>
    h(
      "a",
      { href: `#${page}`, "data-key": page, "aria-current": page === tab ? "page" : null },
      icon(symbol),
      h("span", {}, label),
    ),
  );
  const attributes = { type: "button", "data-key": "sound", "aria-pressed": audible(), onclick: toggleSound };
  return [links, h("button", attributes, icon(audible() ? "sound" : "quiet"), h("span", {}, msg("Sound")))];
}

function notices({ state, online }) {
  if (!state) return [];
  if (!online) return [msg("Lost touch with dicecam. Trying again…")];
  return [
    ...Object.values(state.faults),
    state.teaching && msg("Nothing is scored while dice are being taught. Finish or cancel that under Set up."),
    state.calibrating &&
      msg("Nothing is scored while the tray is being calibrated. Throw a few times, or cancel that under Set up."),
    state.menu &&
      msg("From the buttons: {choice}. Stop shows the next choice, and Continue picks it.", { choice: state.menu }),
    state.pairing_countdown && msg("Keep holding Stop to pair: {seconds}…", { seconds: state.pairing_countdown }),
    state.pairing_asked &&
      !state.pairing_countdown &&
      msg("A device is asking to pair. If it is yours, hold Stop on the tray for 5 seconds."),
  ].filter(Boolean);
}

const calls = (events) =>
  events
    .map(({ call }) => call)
    .filter(Boolean)
    .join(" ");

function tell({ events, state, spoken }) {
  const words = calls(events);
  if (words) element("calls").textContent = words; // for screen readers
  sound(new Set(events.map(({ event }) => event)), spoken, state.roll);
  const shown = calls(events.filter(({ event }) => SHOWN_EVENTS.has(event)));
  if (shown) toast(shown);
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

// Look back shows other things to a paired device.
watch(() => {
  if (tab === "games" && store.paired !== shownAsPaired) showPage();
});

document.documentElement.lang = LANGUAGE;
document.documentElement.classList.toggle(
  "transparent",
  TV_ONLY && new URLSearchParams(location.search).has("transparent"),
);
element("nav").hidden = TV_ONLY;
element("nav").setAttribute("aria-label", msg("Pages"));
element("notices").setAttribute("aria-label", msg("Notices"));
guardTaps();
history.scrollRestoration = "manual"; // a page is fetched after the browser would have scrolled it
window.addEventListener("hashchange", showPage);
follow({ hear: tell, audible });
checkSession().then(welcomeIfNew).then(showPage, showPage); // first, or a paired phone would be asked to pair for a moment
