/** A slider from 0 to 1 for one property of the state. */

import { make } from "../dom.js";
import { onChange, state, update } from "../state.js";

/** @param {string} label @param {"sweep" | "slice"} property */
export function slider(label, property) {
  const input = make("input", {
    type: "range",
    min: "0",
    max: "1",
    step: "0.01",
    value: String(state[property]),
    name: property,
  });
  input.oninput = () => update({ [property]: input.valueAsNumber }, "moving");
  input.onchange = () => update({});
  return make("label", { className: "grow" }, label, input);
}

onChange(() => {
  for (const property of /** @type {const} */ (["sweep", "slice"])) {
    const input = document.querySelector(`input[name="${property}"]`);
    if (input instanceof HTMLInputElement) input.value = String(state[property]);
  }
});
