/** Going to a step of a lesson. */

/** @import {Place} from "./library.js" */
import { forgetTyping } from "../page/inputs.js";
import { store } from "../state/store.js";
import { stateAt } from "./library.js";

/** @param {Place} place */
export function openStep(place) {
  forgetTyping();
  store.update(stateAt(place));
}
