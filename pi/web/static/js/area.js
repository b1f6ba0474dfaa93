// The live view, with the playing area drawn on it and handles to drag it by.

import { action, toast } from "./dialogs.js";
import { button, fill, h, svg, update } from "./dom.js";
import { liveView } from "./photo.js";
import { msg } from "./words.js";

const FRAME_MS = 200;
const MOST_HANDLES = 8;
const KEY_STEP = 0.01;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NEARLY_ALL = [
  [0.05, 0.05],
  [0.5, 0.05],
  [0.95, 0.05],
  [0.95, 0.5],
  [0.95, 0.95],
  [0.5, 0.95],
  [0.05, 0.95],
  [0.05, 0.5],
];

const CANNOT_BEND = msg(
  "The playing area can't bend inwards, so the grey handles are left out. The dashed line is what is kept.",
);

const clamp = (fraction) => Math.min(1, Math.max(0, fraction));

/** Few enough corners for fingers: those whose loss changes the area least go first. */
function thinned(corners) {
  const kept = [...corners];
  const loss = ([x, y], index) => {
    const [[ax, ay], [bx, by]] = [kept[(index + kept.length - 1) % kept.length], kept[(index + 1) % kept.length]];
    return Math.abs((ax - x) * (by - y) - (ay - y) * (bx - x));
  };
  while (kept.length > MOST_HANDLES) {
    const losses = kept.map(loss);
    kept.splice(losses.indexOf(Math.min(...losses)), 1);
  }
  return kept;
}

/** Enough corners to shape it by: the longest sides get one in the middle. */
function filledOut(corners) {
  const all = [...corners];
  while (all.length < MOST_HANDLES) {
    const next = (index) => all[(index + 1) % all.length];
    const lengths = all.map(([x, y], index) => Math.hypot(next(index)[0] - x, next(index)[1] - y));
    const longest = lengths.indexOf(Math.max(...lengths));
    all.splice(
      longest + 1,
      0,
      all[longest].map((at, axis) => (at + next(longest)[axis]) / 2),
    );
  }
  return all;
}

const cross = ([ax, ay], [bx, by], [x, y]) => (bx - ax) * (y - ay) - (by - ay) * (x - ax);

/** The convex hull, which is what dicecam makes of the corners (Andrew's monotone chain). */
function hull(corners) {
  const sorted = [...corners].sort(([ax, ay], [bx, by]) => ax - bx || ay - by);
  function half(points) {
    const chain = [];
    for (const point of points) {
      while (chain.length > 1 && cross(chain.at(-2), chain.at(-1), point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  }
  return [...half(sorted), ...half(sorted.reverse())];
}

const wellInside = (corner, outline) =>
  outline.every((from, index) => {
    const to = outline[(index + 1) % outline.length];
    return cross(from, to, corner) > KEY_STEP * Math.hypot(to[0] - from[0], to[1] - from[1]);
  });

/** Corners are fractions of the picture here, and pixels of the camera's frame in `status` and `save`. */
export function areaEditor(save, signal) {
  const outline = svg("polygon");
  const handles = h("div");
  const drawing = svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true }, outline);
  const view = h(
    "div",
    { class: "viewfinder" },
    liveView("/ui/camera.jpg?overlay", FRAME_MS, signal),
    drawing,
    handles,
  );
  const buttons = h("div", { class: "row even" });
  const remark = h("p", { class: "trouble", role: "status" });
  let status;
  let draft = null;

  const saved = () =>
    (status.frame && status.area?.map(([x, y]) => [clamp(x / status.frame[0]), clamp(y / status.frame[1])])) ?? null;

  function trace() {
    const shape = draft ? hull(draft) : (saved() ?? []);
    outline.setAttribute("points", shape.join(" "));
    const unused = draft?.map((corner) => wellInside(corner, shape)) ?? [];
    for (const [index, element] of [...handles.children].entries())
      element.classList.toggle("unused", Boolean(unused[index]));
    update(remark, unused.includes(true), () => unused.includes(true) && CANNOT_BEND);
  }

  function handle(_, index) {
    const element = h("button", {
      type: "button",
      class: "handle",
      "aria-label": msg("Corner {number}. Move it with the arrow keys", { number: index + 1 }),
    });
    function place(x, y) {
      draft[index] = [clamp(x), clamp(y)];
      element.style.setProperty("--across", `${draft[index][0] * 100}%`);
      element.style.setProperty("--down", `${draft[index][1] * 100}%`);
      trace();
    }
    element.addEventListener("pointerdown", ({ pointerId }) => element.setPointerCapture(pointerId));
    element.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
      const { left, top, width, height } = view.getBoundingClientRect();
      if (element.hasPointerCapture(pointerId)) place((clientX - left) / width, (clientY - top) / height);
    });
    element.addEventListener("keydown", (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      place(...draft[index].map((fraction, axis) => fraction + KEY_STEP * ARROWS[event.key][axis]));
    });
    place(...draft[index]);
    return element;
  }

  function edit(corners) {
    draft = corners;
    fill(handles, draft?.map(handle));
    show(status);
    (handles.firstChild ?? buttons.firstChild)?.focus();
  }

  const keep = action(async () => {
    await save(draft.map(([x, y]) => [x * status.frame[0], y * status.frame[1]]));
    edit(null);
    toast(msg("The playing area is kept, and is used from now on."));
  });

  function show(latest) {
    status = latest;
    view.style.aspectRatio = status.frame?.join(" / ") ?? ""; // This keeps the buttons from jumping when the picture comes.
    trace();
    update(buttons, [!draft, status.frame, status.area_by_user], () => {
      if (draft)
        return [button(msg("Cancel"), () => edit(null)), button(msg("Keep this area"), keep, { class: "primary" })];
      return [
        status.frame &&
          button(msg("Change the playing area"), () => edit(filledOut(thinned(saved() ?? NEARLY_ALL))), {
            symbol: "pencil",
          }),
        status.area_by_user &&
          button(
            msg("Find it by itself"),
            action(() => save(null)),
          ),
      ];
    });
  }
  return { elements: [view, buttons, remark], show };
}
