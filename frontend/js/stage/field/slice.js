/** With over two variables the plot shows a slice. These controls choose it. */

import { byId, make, rebuild } from "../../page/dom.js";
import { store } from "../../state/store.js";
import { slider } from "../slider.js";

/** @param {string} label @param {number} which 0 for across, 1 for up. @param {string[]} variables */
function axisChoice(label, which, variables) {
  const select = make("select", { id: `axis-${which}` }, ...variables.map((name) => make("option", {}, name)));
  select.onchange = () => {
    /** @type {[number, number]} */
    const axes = [...store.state.axes];
    if (select.selectedIndex === axes[1 - which]) axes.reverse();
    axes[which] = select.selectedIndex;
    store.update({ axes });
  };
  return make("label", {}, label, select);
}

/** Which two variables the slice spans, and where the others are held. @param {string[]} variables */
export function showSliceControls(variables) {
  rebuild(byId("view-controls"), ["slice", variables], () => [
    axisChoice("Across", 0, variables),
    axisChoice("Up", 1, variables),
    slider("The others", "slice"),
  ]);
  for (const which of [0, 1]) byId(`axis-${which}`, HTMLSelectElement).selectedIndex = store.state.axes[which];
}
