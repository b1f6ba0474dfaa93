// Pictures of the tray: a stored one with its dice ringed, and the live view.

import { h, svg } from "./dom.js";
import { request } from "./server.js";
import { msg } from "./words.js";

const MARGIN_DICE = 1.6;
const RETRY_MS = 1500;

/** The part of a picture that holds the dice, with a ring round each of `ringed`. */
export function photo(url, dice, ringed, label) {
  const frame = h("div", { class: "photo" });
  const image = new Image();
  image.addEventListener("load", () => {
    const { naturalWidth: width, naturalHeight: height } = image;
    frame.append(
      svg(
        "svg",
        { viewBox: around(dice, width, height).join(" "), role: "img", "aria-label": label },
        svg("image", { href: url, width, height }),
        ringed.map(({ x, y, size }) =>
          ["halo", "ring"].map((name) => svg("circle", { class: name, cx: x, cy: y, r: size * 0.95 })),
        ),
      ),
    );
  });
  image.addEventListener("error", () => frame.append(h("p", { class: "soft" }, msg("The picture is no longer kept."))));
  image.src = url;
  return frame;
}

function around(dice, width, height) {
  if (!dice.length) return [0, 0, width, height];
  const margin = MARGIN_DICE * Math.max(...dice.map(({ size }) => size));
  const span = (places, most) => [
    Math.max(0, Math.min(...places) - margin),
    Math.min(most, Math.max(...places) + margin),
  ];
  const [left, right] = span(
    dice.map(({ x }) => x),
    width,
  );
  const [top, bottom] = span(
    dice.map(({ y }) => y),
    height,
  );
  return [left, top, right - left, bottom - top];
}

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Each picture is asked for only when the last has come, so a slow network just gets fewer. */
export function liveView(url, everyMs, signal) {
  const image = h("img", { alt: msg("The tray, as the camera sees it now"), hidden: true });
  const trouble = h("p", { class: "soft" });
  (async () => {
    while (!signal.aborted) {
      await pause(image.src ? everyMs : 0);
      try {
        const picture = await (await request(url, { signal })).blob();
        const old = image.src;
        image.src = URL.createObjectURL(picture);
        URL.revokeObjectURL(old);
        trouble.textContent = "";
      } catch (error) {
        trouble.textContent = error.message;
      }
      image.hidden = trouble.textContent !== "";
      while (document.hidden && !signal.aborted) await pause(RETRY_MS);
      if (image.hidden) await pause(RETRY_MS);
    }
    URL.revokeObjectURL(image.src);
  })();
  return h("div", { class: "live" }, image, trouble);
}
