// Sheets that slide over the page, and the line that tells why something was refused.

import { button, fill, h, icon } from "./dom.js";
import { Refusal } from "./server.js";

const TOAST_MS = 6000;
let toastTimer;

export function toast(text) {
  // Everything behind an open dialog is dimmed and mute, so it has a line of its own.
  const line = [...document.querySelectorAll("dialog[open] .toast")].pop() ?? document.getElementById("toast");
  for (const other of document.querySelectorAll(".toast")) fill(other);
  fill(line, text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(line), TOAST_MS);
}

/** Wrap a handler so that a refusal is shown, and a second tap while it works does nothing. */
export function action(handler) {
  let busy = false;
  return async (...details) => {
    if (details[0]?.type === "submit") details[0].preventDefault();
    if (busy) return;
    busy = true;
    try {
      await handler(...details);
    } catch (error) {
      if (error instanceof Refusal) toast(error.message);
      else if (error.name !== "AbortError") throw error;
    } finally {
      busy = false;
    }
  };
}

/** Open a dialog. Its `signal` aborts when it closes. */
export function sheet(title) {
  const closing = new AbortController();
  const body = h("div", { class: "stack" });
  const close = () => dialog.close();
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => (dialog.remove(), closing.abort()) },
    h(
      "div",
      { class: "sheet-head" },
      h("h2", {}, title),
      h("button", { type: "button", class: "round", "aria-label": "Close", onclick: close }, icon("close")),
    ),
    body,
    h("p", { class: "toast", role: "alert" }),
  );
  document.body.append(dialog);
  dialog.showModal();
  return { body, close, signal: closing.signal };
}

/** Ask before something that can't be taken back. Resolves to true for a yes. */
export function confirm(title, explanation, yes) {
  const { body, close, signal } = sheet(title);
  return new Promise((resolve) => {
    signal.addEventListener("abort", () => resolve(false));
    const agree = () => (resolve(true), close());
    fill(body, explanation, h("div", { class: "row" }, button("Leave it", close), button(yes, agree, { class: "danger" })));
  });
}
