// Showing the page in another language than the browser's.

import { LANGUAGE } from "./words.js";

const COOKIE_S = 400 * 24 * 3600; // Browsers allow no longer.

/** The server words much of the page, so the choice travels in a cookie, and the page is loaded again. */
export function showPageIn(language) {
  if (language === LANGUAGE) return;
  // biome-ignore lint/suspicious/noDocumentCookie: The Cookie Store API needs HTTPS.
  document.cookie = `dicecam-language=${language}; max-age=${COOKIE_S}; path=/; samesite=strict`;
  location.reload();
}
