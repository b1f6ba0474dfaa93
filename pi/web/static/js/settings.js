// The Set up page's everyday settings, and shutting down.

import { action, confirm, sheet, toast } from "./dialogs.js";
import { button, card, fill, h, select, update } from "./dom.js";
import { keepFresh } from "./fresh.js";
import { showPageIn } from "./language.js";
import { get, send } from "./server.js";
import { LANGUAGE, listed, msg } from "./words.js";

const choice = (value, label) => ({ value, label });

/** Each field is built once and then only shown its value, so that a reload never closes an open menu. */
function fields(languages, change) {
  function toggle(key, label, on = true) {
    const box = h("input", { type: "checkbox", onchange: () => change({ [key]: box.checked === on }) });
    function show(value) {
      box.checked = value === on;
    }
    return { key, element: h("label", { class: "switch" }, box, label), show };
  }
  function valued(key, label, input, convert = (text) => text) {
    input.addEventListener("change", () => change({ [key]: convert(input.value) }));
    function show(value) {
      input.value = value;
    }
    return { key, element: h("label", { class: "field" }, label, input), show };
  }
  const calls = [
    choice("brief", msg("Brief: done before the next throw")),
    choice("full", msg("Full: for playing by ear")),
  ];
  const mains = [choice(50, msg("50 Hz, as in Europe")), choice(60, msg("60 Hz, as in North America"))];
  return [
    toggle("speech", msg("The tray speaks")),
    valued("language", msg("The tray's language"), select(languages)),
    valued("volume", msg("Volume"), h("input", { type: "range", min: 0, max: 200, step: 10 }), Number),
    valued("calls", msg("Calls"), select(calls)),
    toggle("buzzer", msg("The buzzer sounds")),
    toggle("confirm", msg("Press Continue before each further roll")),
    toggle("accept_placed", msg("Ask about dice that were not seen to roll"), false),
    valued("mains_hz", msg("Mains frequency, against flickering lamps"), select(mains), Number),
  ];
}

function pageLanguage(languages) {
  const menu = select(languages, LANGUAGE);
  menu.addEventListener("change", () => showPageIn(menu.value));
  return h("label", { class: "field" }, msg("This screen's language"), menu);
}

async function shutDown() {
  const what = h("p", {}, msg("The game is kept, and goes on when dicecam is switched on again."));
  if (!(await confirm(msg("Shut dicecam down?"), what, msg("Shut down")))) return;
  await send("/ui/shut-down");
  fill(sheet(msg("Shutting down")).body, h("p", {}, msg("Wait half a minute, then pull the plug.")));
}

export function settingsCards(signal) {
  const [form, power] = [h("div", { class: "stack" }), h("div", { class: "stack" })];
  let shown;
  let queue = Promise.resolve();

  // One after another, so that the last change is the one that stands.
  function change(changes) {
    queue = queue.then(
      action(async () => {
        const { warning } = await send("/ui/settings", changes);
        if (warning) toast(warning, true);
      }),
    );
  }
  async function load() {
    const waitedFor = queue;
    await waitedFor;
    const { settings, languages, addresses, can_shut_down } = await get("/ui/settings", signal);
    if (!shown) {
      shown = fields(languages, change);
      fill(
        form,
        shown.map(({ element }) => element),
        pageLanguage(languages),
      );
    }
    if (queue === waitedFor) for (const { key, show } of shown) show(settings[key]);
    update(power, [addresses, can_shut_down], () => [
      addresses.length > 0 && h("p", {}, msg("Its IP address: {addresses}", { addresses: listed(addresses) })),
      can_shut_down
        ? button(msg("Shut down"), action(shutDown))
        : h("p", { class: "soft" }, msg("Only the installed service can switch this computer off.")),
    ]);
  }
  action(keepFresh)(load, signal);
  return { settings: card([msg("Settings"), h("small", {}, msg("They take effect at once."))], form), power };
}
