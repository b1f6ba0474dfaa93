// Finds controls, and counts taps and writes, for test_page_taps.py. It keeps real time while the page's clock is stopped.

const realTimeout = setTimeout.bind(window),
  realFetch = fetch;
const CONTROLS = "a, button, summary, .choice, .switch";
const counts = { taps: 0, writes: 0 };
let fetching = 0;
window.fetch = async (path, options) => {
  const slow = /^.(api.pair|ui.checks|ui.camera)/.test(path);
  counts.writes += Boolean(options?.method);
  fetching += !slow;
  try {
    const response = await realFetch(path, options);
    await response.clone().arrayBuffer();
    return response;
  } finally {
    fetching -= !slow;
  }
};
// A tap that the page drops gets no further than the document, so it never reaches the body.
document.body.addEventListener(
  "click",
  ({ target, detail }) => {
    counts.taps += detail > 0 && Boolean(target.closest(`${CONTROLS}, input, select`));
  },
  true,
);
const nameOf = (control) =>
  (control.ariaLabel ?? control.textContent + (control.querySelector("[role=img]")?.ariaLabel ?? "")).trim();
const frontmost = () => [...document.querySelectorAll("dialog[open]")].pop() ?? document;
const controls = () =>
  [...frontmost().querySelectorAll(CONTROLS)].filter(
    (each) => each.checkVisibility() && !each.disabled && !each.closest("[data-repeatable]"),
  );
const kindOf = (control) => nameOf(control).replace(/[0-9]+|[AP]M|, dead/g, "");
window.probe = {
  async settled() {
    for (let calm = 0; calm < 2; calm = fetching ? 0 : calm + 1) await new Promise((done) => realTimeout(done, 4));
    return {
      ...counts,
      where: location.hash,
      sheets: [...document.querySelectorAll("dialog[open]")].map((each) => each.ariaLabel),
    };
  },
  async find(kind) {
    for (let tries = 0; tries < 3000; tries += 1) {
      await this.settled();
      const found = controls().find((each) => kindOf(each) === kind);
      if (found) return found;
    }
    throw new Error(`There is no ${kind} among ${this.kinds()}`);
  },
  kinds: () => [...new Set(controls().map(kindOf))],
  async open(where, revision, path) {
    const { store } = await import("/static/js/store.js");
    while (store.state?.revision < revision) await new Promise((done) => realTimeout(done, 2));
    history.replaceState(null, "", where);
    dispatchEvent(new Event("hashchange"));
    for (const kind of path) (await this.find(kind)).click();
    const { sheets } = await this.settled();
    return [this.kinds(), sheets.length > 0];
  },
  async middleOf(kind) {
    const control = await this.find(kind);
    control.scrollIntoView({ block: "center" });
    const { x, y, width, height } = control.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  },
};
