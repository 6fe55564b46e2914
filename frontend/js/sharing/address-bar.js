/** Keeps the browser's address and history, and an embedded page's link to the full one, in step with the state. */

import { byId } from "../page/dom.js";
import { fitsInLink, linkFor } from "../state/links.js";
import { store } from "../state/store.js";

/** A frame shares its host's history, where Back should leave the host's page. */
const isFramed = window.self !== window.top;

export function startAddressBar() {
  /** Whether a key is being held, and whether it has already made its one entry in the history. */
  const held = { down: false, recorded: false };
  addEventListener(
    "keydown",
    ({ repeat }) => Object.assign(held, { down: true, recorded: repeat && held.recorded }),
    true,
  );
  for (const name of ["keyup", "blur"])
    addEventListener(name, () => Object.assign(held, { down: false, recorded: false }));
  store.onChange((kind) => {
    const { state } = store;
    const link = linkFor(state);
    byId("open-full").setAttribute("href", `./${link}`);
    if (kind === "moving" || (kind === "step" && link === location.hash)) return;
    // Data too large for a link travel with the entry, so that each outlasts a reload.
    const data = fitsInLink(state) ? null : state.points;
    if (kind === "quiet" || isFramed || held.recorded) return history.replaceState(data, "", link);
    history.pushState(data, "", link);
    held.recorded = held.down;
  });
}
