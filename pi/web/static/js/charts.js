// The two charts: scores by round, and how often each face came up.

import { die } from "./dice.js";
import { svg } from "./dom.js";
import { msg } from "./words.js";

const [WIDTH, HEIGHT] = [560, 300];
const MARGIN = { left: 52, right: 58, top: 22, bottom: 46 };
const TOKEN = 30;
const MOST_TICKS = 7;

/** Whole numbers from 0 to at least `most`, in a few round steps. */
function ticks(most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(most / MOST_TICKS, 1)));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((each) => each * MOST_TICKS >= most);
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, index) => index * step);
}

function frame(label, most, draw) {
  const marks = ticks(Math.max(most, 1));
  const y = (value) =>
    HEIGHT - MARGIN.bottom - (value / marks[marks.length - 1]) * (HEIGHT - MARGIN.top - MARGIN.bottom);
  const x = (fraction) => MARGIN.left + fraction * (WIDTH - MARGIN.left - MARGIN.right);
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    marks.map((mark) => [
      svg("path", { class: "grid", d: `M${x(0)} ${y(mark)}H${x(1)}` }),
      svg("text", { x: x(0) - 8, y: y(mark) + 5, "text-anchor": "end" }, mark),
    ]),
    draw(x, y),
  );
}

/** Each line ends in its player's animal, so colour is not the only key. */
export function scoreChart({ players, animals, score_by_round }) {
  const lines = players.map((name) => [0, ...score_by_round[name]]);
  const rounds = Math.max(1, lines[0].length - 1);
  const most = Math.max(...lines.map((line) => line.reduce((best, score) => Math.max(best, score))));
  return frame(msg("Each player's score after each round"), most, (x, y) => [
    ticks(rounds)
      .filter((round) => round > 0 && round <= rounds)
      .map((round) => svg("text", { x: x(round / rounds), y: y(0) + 20, "text-anchor": "middle" }, round)),
    svg("text", { x: x(0.5), y: HEIGHT - 4, "text-anchor": "middle" }, msg("round")),
    lines.map((line, seat) =>
      svg("polyline", {
        "data-animal": animals[players[seat]],
        points: line.map((score, round) => `${x(round / rounds)},${y(score)}`).join(" "),
      }),
    ),
    lines
      .map((line) => y(line[line.length - 1]))
      .map((end, seat, ends) => {
        const level = ends.slice(0, seat).filter((other) => Math.abs(other - end) < TOKEN * 0.7).length;
        return svg("use", {
          href: `/static/pictures.svg#${animals[players[seat]]}`,
          x: x(1) - TOKEN / 2 + (level % 3) * TOKEN * 0.7, // side by side, for those who end level
          y: end - TOKEN / 2,
          width: TOKEN,
          height: TOKEN,
        });
      }),
  ]);
}

export function faceChart({ counts, expected }) {
  const label = msg("Times each face came up: {counts}", {
    counts: counts.map((times, index) => `${index + 1}, ${times}`).join("; "),
  });
  return frame(label, Math.max(...counts), (x, y) => [
    counts.map((times, index) => {
      const middle = x((index + 0.5) / counts.length);
      const face = die(index + 1);
      return [
        svg("rect", { class: "bar", x: middle - 26, y: y(times), width: 52, height: y(0) - y(times), rx: 5 }),
        svg("text", { class: "value", x: middle, y: y(0) - 10, "text-anchor": "middle" }, times),
        svg("svg", { x: middle - 18, y: y(0) + 8, width: 36, height: 36, "aria-hidden": true }, face),
      ];
    }),
    svg("path", { class: "expected", d: `M${x(0)} ${y(expected)}H${x(1)}` }),
  ]);
}
