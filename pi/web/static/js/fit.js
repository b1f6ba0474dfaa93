// Boxes whose contents shrink until they fit. The Play screen never scrolls, whatever a language or a game puts on it.

import { h } from "./dom.js";

const SMALLEST_PERCENT = 46;
const STEP_PERCENT = 6;

/** Call `react` whenever `element` changes its size, until `signal` aborts. */
export function onResize(element, react, signal) {
  const observer = new ResizeObserver(react);
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
}

/** The style sheet must size the box by its surroundings, and everything inside it in em. */
export function fitted(className, signal, ...children) {
  const content = h("div", { class: "content" }, children);
  const box = h("div", { class: ["fitted", className] }, content);

  function fit() {
    for (let percent = 100; percent >= SMALLEST_PERCENT; percent -= STEP_PERCENT) {
      content.style.fontSize = `${percent}%`;
      content.style.setProperty("--fit", percent / 100); // Dice use this to shrink faster than words.
      if (content.offsetHeight <= box.clientHeight) return;
    }
  }
  onResize(box, fit, signal);
  new MutationObserver(fit).observe(content, { childList: true, subtree: true });
  document.fonts.ready.then(fit);
  return box;
}
