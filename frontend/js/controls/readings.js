/** The natural readings of an ambiguous formula, as buttons: one click takes another. */

/** @import {Alternative} from "../api/types.js" */
import { make, rebuild } from "../page/dom.js";

/** "C2 is x, A2 is y". @param {Record<string, string>} names */
export function namesInWords(names) {
  return Object.entries(names)
    .map(([variable, origin]) => `${origin} is ${variable}`)
    .join(", ");
}

/**
 * The first reading is the one in use. A click types a reading into the box.
 * @param {HTMLElement} place @param {Alternative[]} readings @param {HTMLInputElement} box
 */
export function offerReadings(place, readings, box) {
  /** @param {Alternative} reading @param {number} index */
  const choice = ({ text, mathml, manner, names }, index) => {
    const onclick = () => {
      box.value = text;
      // These buttons are about to be removed, so the focus must move first.
      box.focus({ preventScroll: true });
      box.dispatchEvent(new Event("input", { bubbles: true }));
    };
    return make(
      "button",
      { type: "button", ariaLabel: `Read as ${text}`, ariaPressed: String(!index), title: `Read ${manner}`, onclick },
      // The server builds this from the parsed tree, never from the text.
      make("span", { className: "typeset", innerHTML: mathml }),
      make("small", {}, [index ? "Use this" : "In use", namesInWords(names)].filter(Boolean).join(": ")),
    );
  };
  const count = readings.length === 2 ? "two" : "several";
  rebuild(place, readings, () =>
    readings.length ? [make("p", { role: "status" }, `This has ${count} readings.`), ...readings.map(choice)] : [],
  );
}
