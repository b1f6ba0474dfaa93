// The page's words, from the same catalogue as the Pi's. The English in the code is the key.

import catalogue from "/ui/catalogue.js";

export const LANGUAGE = catalogue.language;

const texts = new Map(Object.entries(catalogue.texts));

/** A string or, if an argument is an element, a list of children. Arguments are never read as templates. */
function filled(template, values) {
  const parts = template.split(/\{(\w+)\}/).map((part, index) => (index % 2 ? values[part] : part));
  return parts.some((part) => typeof part === "object") ? parts : parts.join("");
}

/** The template must be a literal, for the catalogues to find it. */
export const msg = (template, values = {}) => filled(texts.get(template)?.[0] ?? template, values);

/** Each language picks its form by its own rule. */
export const plural = (one, many, n, values = {}) => {
  const form = catalogue.forms[n < catalogue.forms.length ? n : 100 + (n % 100)];
  return filled(texts.get(one)?.[form] ?? (n === 1 ? one : many), { n, ...values });
};

export const listed = (items) => new Intl.ListFormat(LANGUAGE).format(items);

export const decimal = (number, options) => number.toLocaleString(LANGUAGE, { useGrouping: false, ...options });

/** A typed number, with or without marks between its thousands, as in 15.000 and 15 000. Null if it is none. */
export function wholeNumber(text) {
  const typed = text.normalize("NFKC").trim();
  return /^(\d+|\d{1,3}([.,'’ ]\d{3})+)$/.test(typed) ? Number(typed.replace(/\D/g, "")) : null;
}

/** In the browser's own region, if that is of the page's language. */
export function when(time) {
  const locale = navigator.languages.find((tag) => tag.startsWith(LANGUAGE)) ?? LANGUAGE;
  return new Date(time).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}

/** The names that dicecam itself gives are stored in English. */
export function shownName(name) {
  const [, former, number] = name.match(/^(?:(Former player)(?= |$)|Player(?= ))(?: (\d+))?$/) ?? [];
  if (former) return number ? msg("Former player {number}", { number }) : msg("Former player");
  return number ? msg("Player {number}", { number }) : name;
}
