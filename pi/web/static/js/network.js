// The Set up page's card for the box's Wi-Fi and its hotspot.

import { action, confirm, sheet, toast } from "./dialogs.js";
import { button, card, fill, h, update } from "./dom.js";
import { qrCode } from "./qr.js";
import { get, send } from "./server.js";
import { msg } from "./words.js";

const MOST_NEARBY = 8;
const VERBATIM = { autocomplete: "off", autocapitalize: "none", autocorrect: "off", spellcheck: "false" };

function linkWords({ link, name }) {
  if (link === "wifi") return msg("On the Wi-Fi “{network}”.", { network: name });
  if (link === "cable") return msg("On a network cable.");
  return link === "hotspot" ? msg("On its own Wi-Fi.") : msg("Looking for a network…");
}

function changeWifi() {
  const { body, close, signal } = sheet(msg("Change the Wi-Fi"));
  const name = h("input", { ...VERBATIM, required: true });
  const password = h("input", VERBATIM);
  const hidden = h("input", { type: "checkbox" });
  const nearby = h("div", { class: "chips nearby" }, h("p", { class: "soft" }, msg("Looking for networks…")));

  function pick(network) {
    name.value = network;
    password.focus();
  }
  get("/ui/wifi", signal).then(
    ({ names }) =>
      fill(
        nearby,
        names.slice(0, MOST_NEARBY).map((each) => button(each, () => pick(each))),
      ),
    () => fill(nearby), // The name can still be typed.
  );
  const join = action(async () => {
    await send("/ui/wifi", { name: name.value, password: password.value, hidden: hidden.checked });
    toast(""); // An earlier refusal no longer holds.
    fill(
      body,
      h(
        "p",
        {},
        msg("The box is joining “{network}”. When it says that it has, put this phone on that Wi-Fi too.", {
          network: name.value,
        }),
      ),
      h("p", {}, msg("If it can't, it comes back to the network that it was on, and this page says why.")),
      button(msg("Got it"), close, { class: "primary" }),
    );
  });
  fill(
    body,
    nearby,
    h(
      "form",
      { class: "stack", onsubmit: join },
      h("label", { class: "field" }, msg("The network's name"), name),
      h("label", { class: "field" }, msg("Password"), password),
      h("label", { class: "switch" }, hidden, msg("It is a hidden network")),
      h("button", { class: "primary" }, msg("Join this network")),
    ),
  );
}

function howToJoin({ name, password, address }) {
  const line = (label, value) => h("div", {}, h("dt", {}, label), h("dd", {}, value));
  return h(
    "dl",
    { class: "hotspot" },
    line(msg("The network's name"), name),
    line(msg("Password"), password),
    line(msg("Then open"), `http://${address}`),
  );
}

/** Either way the phone may lose the box, so it is told first how to find it again. */
async function switchHotspot({ link, hotspot }) {
  const on = !hotspot.on;
  if (on) {
    const what = [
      h("p", {}, msg("The box leaves your Wi-Fi now. Note this down, and join its own:")),
      howToJoin(hotspot),
    ];
    if (!(await confirm(msg("Start its own Wi-Fi?"), what, msg("Start it")))) return;
  } else if (link === "hotspot") {
    const what = h(
      "p",
      {},
      msg("The box goes back to a Wi-Fi that it knows. If there is none, it asks for a Wi-Fi code."),
    );
    if (!(await confirm(msg("End its own Wi-Fi?"), what, msg("End it")))) return;
  }
  await send("/ui/hotspot", { on });
}

function view(network) {
  const { has_radio, join, hotspot } = network;
  const standing = h("p", {}, linkWords(network));
  if (!has_radio) return standing;
  const flip = action(() => switchHotspot(network));
  function onclick(event) {
    event.preventDefault(); // The switch shows what the box says, and not what was tapped.
    flip();
  }
  return [
    standing,
    join.result !== "joined" && join.words && h("p", { class: "trouble" }, join.words),
    button(msg("Change the Wi-Fi"), changeWifi),
    h(
      "label",
      { class: "switch" },
      h("input", { type: "checkbox", "data-key": "hotspot", checked: hotspot.on, onclick }),
      msg("Its own Wi-Fi (hotspot)"),
    ),
    hotspot.on
      ? [howToJoin(hotspot), qrCode(hotspot.rows, msg("QR code that joins the box's own Wi-Fi"))]
      : h("p", { class: "soft" }, msg("For places with no Wi-Fi. It then starts whenever no known network is near.")),
  ];
}

/** `show` takes null where the network is not dicecam's to change. */
export function networkCard() {
  const content = h("div", { class: "stack network", "aria-live": "polite" });
  const element = card(msg("Network"), content);
  element.hidden = true;
  function show(network) {
    element.hidden = !network;
    update(content, network, () => network && view(network));
  }
  return { element, show };
}
