/** A view's own slider, for a setting that runs from 0 to 1. */

import { settleOnRelease } from "../controls/sliders.js";
import { make } from "../page/dom.js";
import { store } from "../state/store.js";

/** @param {string} label @param {"sweep"} setting */
export function slider(label, setting) {
  const input = make("input", {
    type: "range",
    min: "0",
    max: "1",
    step: "0.01",
    value: String(store.state[setting]),
    name: setting,
  });
  input.oninput = () => store.update({ [setting]: input.valueAsNumber }, "moving");
  settleOnRelease(input);
  return make("label", { className: "grow" }, label, input);
}

export function showSliderValues() {
  const input = document.querySelector('input[name="sweep"]');
  if (input instanceof HTMLInputElement) input.value = String(store.state.sweep);
}
