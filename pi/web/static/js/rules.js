// Choosing a game's house rules: a whole table of points by its name, or one rule at a time.

import { button, fill, h, radioCard, select } from "./dom.js";
import { Refusal } from "./server.js";
import { msg } from "./words.js";

const OTHER = "other";

/** What each combination of dice scores. */
export const pointsTable = (points) =>
  points.length > 0 &&
  h(
    "dl",
    { class: "points" },
    points.map((line) => h("div", {}, h("dt", {}, line.label), h("dd", {}, line.points))),
  );

/** The rules are folded away, but the table in use and whatever differs from it stand beside Start. */
export function houseRules() {
  const unusual = h("p", { class: "trouble" });
  const [list, points] = [h("div", { class: "stack" }), h("div")];
  const tableCards = h("fieldset", { class: "games tables" });
  const reset = button(msg("Use the usual rules"), () => offer(game, {}));
  const details = h("details", { oninput: summarise }, h("summary", {}, msg("House rules")), list);
  let game;
  let fields = [];

  const differing = (rules) => fields.filter(({ option, value }) => value() !== (rules[option.name] ?? option.default));
  const changed = () => Object.fromEntries(differing({}).map(({ option, value }) => [option.name, value()]));
  const isSetByTables = ({ option }) => option.name !== "target";

  /** Of the tables whose own rules all hold, the one that says most. The first has no rules, so it always holds. */
  function tableInUse() {
    const holding = game.tables.filter(({ rules }) => differing(rules).every(({ option }) => !(option.name in rules)));
    return holding.sort((a, b) => Object.keys(b.rules).length - Object.keys(a.rules).length)[0];
  }
  function chooseTable({ rules }) {
    const kept = fields.filter((field) => !isSetByTables(field)).map(({ option, value }) => [option.name, value()]);
    setFields({ ...Object.fromEntries(kept), ...rules });
  }
  function summarise() {
    const table = tableInUse();
    const others = differing(table?.rules ?? {});
    const said = others.map(({ option, meaning }) =>
      msg("{rule}: {meaning}", { rule: option.label, meaning: meaning() }),
    );
    fill(unusual, [table !== game.tables[0] && table.label, ...said].filter(Boolean).join(" · "));
    for (const [index, input] of tableCards.querySelectorAll("input").entries())
      input.checked = game.tables[index] === table;
    fill(points, table && !others.some(isSetByTables) && pointsTable(table.points));
    reset.hidden = !differing({}).length;
  }
  function setFields(chosen) {
    fields = game.options.map((option) => ruleField(option, chosen[option.name]));
    fill(
      list,
      fields.map(({ element }) => element),
    );
    summarise();
  }
  function offer(picked, chosen) {
    game = picked;
    details.hidden = !game.options.length;
    const cards = game.tables.map((table) => radioCard("table", table.label, false, () => chooseTable(table)));
    fill(tableCards, cards.length > 0 && [h("legend", {}, msg("Table of points")), cards]);
    setFields(chosen);
  }
  /** Show the field that a refusal is about. */
  function explain(error) {
    const field = fields.find(({ option }) => error.code === "bad_rule" && option.name === error.about?.name);
    if (!field?.option.free_form) throw error;
    details.open = true;
    field.typed.focus();
    throw new Refusal(
      msg("“{rule}” must be {allowed}.", { rule: field.option.label, allowed: field.option.free_form }),
    );
  }
  return { tables: tableCards, element: [points, details, reset], unusual, offer, explain, changed };
}

function ruleField(option, current) {
  const wanted = current ?? option.default;
  const usual = option.choices.some(({ value }) => value === wanted);
  // A value from the settings that the menu lacks, such as "yes" for "on", must not turn into the first choice.
  const extra = option.free_form
    ? [{ value: OTHER, label: msg("Something else…") }]
    : usual
      ? []
      : [{ value: wanted, label: wanted }];
  const menu = select([...option.choices, ...extra], usual || !option.free_form ? wanted : OTHER);
  const typed = h("input", {
    "aria-label": `${option.label}: ${option.free_form}`,
    placeholder: option.free_form,
    value: usual ? "" : wanted,
    hidden: menu.value !== OTHER,
  });
  menu.addEventListener("change", () => typed.toggleAttribute("hidden", menu.value !== OTHER));
  return {
    option,
    typed,
    element: h("div", { class: "field" }, h("label", { class: "field" }, option.label, menu), typed),
    value: () => (menu.value === OTHER ? typed.value : menu.value),
    meaning: () => (menu.value === OTHER ? typed.value : menu.selectedOptions[0].text),
  };
}
