// What a correction would do, shown before anyone agrees to it.

import { h, named, unseen } from "./dom.js";
import { msg } from "./words.js";

/** @param {Preview} preview */
export function previewOf({ changes, warnings, scores }) {
  const row = ({ player, was, now }) =>
    h(
      "li",
      {},
      named(player),
      " ",
      h("span", {}, was),
      h("span", { "aria-hidden": true }, " → "),
      unseen(msg("becomes")),
      h("strong", {}, now),
    );
  return [
    scores.length ? h("ul", { class: "changed" }, scores.map(row)) : h("p", {}, changes),
    warnings.length > 0 &&
      h(
        "ul",
        { class: "lost" },
        warnings.map((line) => h("li", {}, line)),
      ),
  ];
}
