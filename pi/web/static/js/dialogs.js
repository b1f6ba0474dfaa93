// Sheets that slide over the page, and the line that tells why something was refused.

import { button, fill, h, icon } from "./dom.js";
import { Refusal } from "./server.js";
import { guardLastTap } from "./taps.js";
import { msg } from "./words.js";

const TOAST_MS = 4000;
const READING_MS_A_LETTER = 50;
let toastTimer;

export function toast(text, refusal = false) {
  // The page's own toast is inert behind a modal dialog, so each dialog has one too.
  const line = [...document.querySelectorAll("dialog[open] .toast")].pop() ?? document.getElementById("toast");
  for (const other of document.querySelectorAll(".toast")) fill(other);
  fill(line, text).classList.toggle("refusal", refusal);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(line), TOAST_MS + READING_MS_A_LETTER * text.length);
}

/** Wrap a handler so that a refusal is shown. */
export function showingRefusals(handler) {
  return async (...details) => {
    try {
      await handler(...details);
    } catch (error) {
      if (error instanceof Refusal) toast(error.message, true);
      else if (error.name !== "AbortError") throw error;
    }
  };
}

/** Wrap a handler so that a refusal is shown, and a second tap while it works does nothing. */
export function action(handler) {
  const run = showingRefusals(handler);
  let busy = false;
  return async (...details) => {
    if (details[0]?.type === "submit") details[0].preventDefault();
    if (busy) return;
    busy = true;
    await run(...details).finally(() => {
      busy = false;
    });
  };
}

/** Open a dialog. Its `signal` aborts when it closes. */
export function sheet(title) {
  const closing = new AbortController();
  const body = h("div", { class: "stack" });
  const close = () => dialog.close();
  function closed() {
    const told = dialog.querySelector(".toast:not(.refusal)")?.textContent;
    dialog.remove();
    closing.abort();
    if (told) toast(told); // it may say what has just closed the sheet
  }
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: closed },
    h(
      "div",
      { class: "sheet-head" },
      h("h2", {}, title),
      h("button", { type: "button", class: "round", "aria-label": msg("Close"), onclick: close }, icon("close")),
    ),
    body,
    h("p", { class: "toast", role: "alert" }),
  );
  document.body.append(dialog);
  dialog.showModal();
  guardLastTap();
  return { body, close, signal: closing.signal };
}

export function closeSheets() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** Ask before something that can't be taken back. Resolves to true for a yes. */
export function confirm(title, explanation, yes, no = msg("Leave it")) {
  const { body, close, signal } = sheet(title);
  return new Promise((resolve) => {
    signal.addEventListener("abort", () => resolve(false));
    function agree() {
      resolve(true);
      close();
    }
    fill(body, explanation, h("div", { class: "row" }, button(no, close), button(yes, agree, { class: "danger" })));
  });
}
