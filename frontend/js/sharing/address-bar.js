/** Keeps the browser's address and history, and an embedded page's link to the full one, in step with the state. */

import { byId } from "../page/dom.js";
import { linkFor } from "../state/links.js";
import { store } from "../state/store.js";

export function startAddressBar() {
  store.onChange((kind) => {
    const link = linkFor(store.state);
    if (kind === "step" && link !== location.hash) history.pushState(null, "", link);
    if (kind === "quiet") history.replaceState(null, "", link);
    byId("open-full").setAttribute("href", `./${link}`);
  });
}
