/** When a slider's movement becomes a step in the history. */

import { store } from "../state/store.js";

/**
 * A drag ends when the pointer lets go. A slider also reports a change at each press of a key, but a run of presses
 * is one movement, which the store ends when they pause.
 * @param {HTMLInputElement} slider
 */
export function settleOnRelease(slider) {
  let byKey = false;
  slider.onkeydown = () => {
    byKey = true;
  };
  slider.onchange = () => {
    if (!byKey) store.settle();
  };
  slider.onkeyup =
    slider.onpointerdown =
    slider.onblur =
      () => {
        byKey = false;
      };
}
