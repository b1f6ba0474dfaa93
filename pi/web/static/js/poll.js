// Asking dicecam again and again for something that its stream does not carry.

import { get, Refusal } from "./server.js";

const REST_MS = 1000;

/** Call `show` with each answer and `refused` with each refusal, until `signal` aborts. */
export async function poll(path, signal, show, refused = (_refusal) => {}) {
  while (!signal.aborted) {
    try {
      show(await get(path, signal));
    } catch (error) {
      if (error instanceof Refusal) refused(error);
      else if (error.name !== "AbortError") throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, REST_MS));
  }
}
