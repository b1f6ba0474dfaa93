// Keeping the screen on while it shows the score. Browsers offer this only over HTTPS and on localhost.

export function stayAwake(signal) {
  async function hold() {
    if (document.hidden) return;
    const lock = await navigator.wakeLock?.request("screen").catch(() => null); // refused on a low battery
    if (signal.aborted) lock?.release();
    else signal.addEventListener("abort", () => lock?.release());
  }
  // The browser lets go whenever the page is hidden.
  document.addEventListener("visibilitychange", hold, { signal });
  hold();
}
