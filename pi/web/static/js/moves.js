// Making a move from this page.

import { send } from "./server.js";
import { store } from "./store.js";

/** The revision says what this page was showing, so that two phones pressing together make one move. */
export const move = (name, details = {}) =>
  send("/api/moves", { move: name, revision: store.state.revision, ...details });
