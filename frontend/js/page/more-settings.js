/**
 * The settings that a newcomer can do without have the class "tucked", and wait behind one button.
 * One that is not at its default is "in-use", and stays in sight, so that nothing acts unseen.
 */

import { DEFAULTS } from "../state/settings.js";
import { store } from "../state/store.js";
import { byId } from "./dom.js";

function markThoseInUse() {
  const { norm, samples } = store.state;
  byId("norm-row").classList.toggle("in-use", norm !== DEFAULTS.norm);
  byId("sampling").classList.toggle("in-use", samples !== DEFAULTS.samples);
}

export function startMoreSettings() {
  const button = byId("more");
  button.onclick = () => {
    const expands = button.ariaExpanded !== "true";
    button.ariaExpanded = String(expands);
    if (!expands) return;
    // No setting is more than this one click away.
    for (const id of ["option-group", "sampling"]) byId(id, HTMLDetailsElement).open = true;
    byId("load-network").scrollIntoView({ block: "nearest" });
  };
  store.onChange(markThoseInUse);
}
