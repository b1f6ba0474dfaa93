// Drawing a QR code.

import { svg } from "./dom.js";

const QUIET_SQUARES = 4; // The standard asks for this much white round a code.

/** Each of `rows` is a string with "1" for a dark square. */
export function qrCode(rows, label) {
  const side = rows.length + 2 * QUIET_SQUARES;
  const squares = rows.flatMap((row, y) => [...row].map((square, x) => (square === "1" ? `M${x} ${y}h1v1h-1z` : "")));
  return svg(
    "svg",
    { class: "qr", viewBox: `${-QUIET_SQUARES} ${-QUIET_SQUARES} ${side} ${side}`, role: "img", "aria-label": label },
    svg("path", { d: squares.join("") }),
  );
}
