// Free roll, summed up: the sums beside what fair dice would give, the count of each face, and the last throws.

import { die, smallDice } from "./dice.js";
import { h, update } from "./dom.js";
import { decimal, msg, plural } from "./words.js";

const MOST_LABELS = 11; // under the bars
const MOST_DRAWN = 6; // a past throw of more dice shows only its sum

/** @param {Summary} summary */
function histogram({ sums, dice }) {
  const most = Math.max(...sums.flatMap(({ count, expected }) => [count, expected]));
  const every = Math.ceil(sums.length / (sums.at(-1).low < 100 ? MOST_LABELS : MOST_LABELS / 2));
  function bar({ low, high, count, expected }, index) {
    const sum = low === high ? low : `${low}–${high}`;
    const label = msg("{sum}: {count}, expected {expected}", {
      sum,
      count,
      expected: decimal(expected, { maximumFractionDigits: 1 }),
    });
    return h(
      "div",
      { role: "img", "aria-label": label, title: label, "--count": count / most, "--expected": expected / most },
      h(
        "span",
        { class: "column" },
        h("i", { class: "seen" }, count > 0 && h("b", {}, count)),
        h("i", { class: "expected" }),
      ),
      h("small", {}, index % every === 0 && (index === 0 && high > low ? `≤${high}` : low)),
    );
  }
  return [
    h(
      "div",
      { class: "goal" },
      h("h2", {}, plural("Sums of {n} die", "Sums of {n} dice", dice)),
      h("p", { class: "key" }, msg("expected")),
    ),
    h("div", { class: "histogram" }, sums.map(bar)),
  ];
}

const faceCounts = (faces) =>
  h(
    "ul",
    { class: "face-counts", "aria-label": msg("Faces") },
    faces.map((count, index) => h("li", {}, die(index + 1), h("b", {}, count))),
  );

/** @param {Summary} summary */
function lastThrows({ last, throws }) {
  const total = (values) => values.reduce((sum, value) => sum + value, 0);
  const chip = (values) => h("li", {}, values.length <= MOST_DRAWN && smallDice(values), h("b", {}, total(values)));
  return [
    h("div", { class: "goal" }, h("h2", {}, msg("Last throws")), h("p", {}, msg("{count} in all", { count: throws }))),
    h("ol", { class: "last-throws" }, last.map(chip)),
  ];
}

export function throwsSummary() {
  const element = h("section", { class: "summary", "aria-label": msg("The throws so far") });

  /** @param {State} state */
  function show({ summary }) {
    element.hidden = !summary;
    update(element, summary, () => {
      if (!summary?.throws) return h("p", { class: "soft" }, msg("The throws are summed up here."));
      return [histogram(summary), faceCounts(summary.faces), lastThrows(summary)];
    });
  }
  return { element, show };
}
