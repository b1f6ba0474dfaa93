// The live view, with the playing area drawn on it and handles to drag it by.

import { action } from "./dialogs.js";
import { button, fill, h, svg, update } from "./dom.js";
import { liveView } from "./photo.js";

const FRAME_MS = 200;
const MOST_HANDLES = 8;
const KEY_STEP = 0.01;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NEARLY_ALL = [[0.05, 0.05], [0.5, 0.05], [0.95, 0.05], [0.95, 0.5], [0.95, 0.95], [0.5, 0.95], [0.05, 0.95], [0.05, 0.5]];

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

/** Corners are fractions of the picture here, and pixels of the camera's frame in `status` and `save`. */
export function areaEditor(save, signal) {
  const outline = svg("polygon");
  const handles = h("div");
  const drawing = svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true }, outline);
  const view = h("div", { class: "viewfinder" }, liveView("/ui/camera.jpg?overlay", FRAME_MS, signal), drawing, handles);
  const buttons = h("div", { class: "row" });
  let status;
  let draft = null;

  const saved = () => (status.frame && status.area?.map(([x, y]) => [clamp(x / status.frame[0]), clamp(y / status.frame[1])])) ?? null;
  const trace = () => outline.setAttribute("points", (draft ?? saved() ?? []).join(" "));

  function handle(_, index) {
    const element = h("button", { type: "button", class: "handle", "aria-label": `Corner ${index + 1}. Move it with the arrow keys` });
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
  });

  function show(latest) {
    status = latest;
    trace();
    update(buttons, [!draft, status.frame, status.area_by_user], () => {
      if (draft) return [button("Cancel", () => edit(null)), button("Keep this area", keep, { class: "primary" })];
      return [
        status.frame && button("Change the playing area", () => edit(thinned(saved() ?? NEARLY_ALL)), { symbol: "pencil" }),
        status.area_by_user && button("Find it by itself", action(() => save(null))),
      ];
    });
  }
  return { elements: [view, buttons], show };
}
