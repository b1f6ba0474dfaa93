// Building elements. Text only ever becomes text nodes, so a player's name can't become markup.

import { shownName } from "./words.js";

const SVG = "http://www.w3.org/2000/svg";

const nodes = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name === "class") element.setAttribute(name, nodes([value]).join(" "));
    else if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

export const h = (tag, attributes = {}, ...children) => dress(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  dress(document.createElementNS(SVG, tag), attributes, children);

/** Replace an element's children. The keyboard's focus stays on the child with the same data-key. */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.getAttribute("data-key");
  element.replaceChildren(...nodes(children));
  if (key) [...element.querySelectorAll("[data-key]")].find((child) => child.dataset.key === key)?.focus();
  return element;
}

const shown = new WeakMap();

/** Rebuild an element only when the facts that it shows have changed, so its animation plays once. */
export function update(element, facts, build) {
  const key = JSON.stringify(facts);
  if (shown.get(element) === key) return;
  shown.set(element, key);
  fill(element, build());
}

export const picture = (name, className) =>
  svg("svg", { class: className, "aria-hidden": true }, svg("use", { href: `/static/pictures.svg#${name}` }));

export const icon = (name) => picture(name, ["icon", `icon-${name}`]);

export const animal = (name) => picture(name, "animal");

export const unseen = (text) => h("span", { class: "unseen" }, " ", text, " ");

/** A player's name, kept from turning the sentence round if it is written from right to left. */
export const named = (name) => h("bdi", {}, shownName(name));

export const isLong = (name) => name.length > 10;

/** @type {(label: string, onclick: Function, options?: Record<string, any>) => any} */
export const button = (label, onclick, { symbol, ...attributes } = {}) =>
  h("button", { type: "button", "data-key": label, onclick, ...attributes }, symbol && icon(symbol), label);

export const card = (title, ...children) => h("section", { class: "card" }, h("h2", {}, title), children);

export function table(caption, headings, rows) {
  const head = headings.map((heading) => h("th", { scope: "col" }, heading));
  const cell = (content, index) => (index ? h("td", {}, content) : h("th", { scope: "row" }, content));
  const body = rows.map((row) => h("tr", {}, row.map(cell)));
  return scroller(caption, h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body)));
}

/** For what may be wider than the screen. */
export const scroller = (label, content) =>
  h("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": label }, content);

export const radioCard = (group, label, checked, onchange) =>
  h("label", { class: "choice" }, h("input", { type: "radio", name: group, checked, onchange }), h("span", {}, label));

export const select = (choices, current) =>
  h(
    "select",
    {},
    choices.map(({ value, label }) => h("option", { value, selected: value === current }, label)),
  );
