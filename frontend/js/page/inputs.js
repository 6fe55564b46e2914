/** Showing the state in input boxes without overwriting what the user is typing. */

import { toast } from "./messages.js";

/** The state's value for each box, as last given to `showValue`. @type {WeakMap<HTMLInputElement, string>} */
const stateValues = new WeakMap();

/** @param {HTMLInputElement} input */
function restore(input) {
  input.value = stateValues.get(input) ?? input.value;
  // What was wrong has gone, unless it is the state's own value that the server refuses.
  if (!input.hasAttribute("aria-errormessage")) input.removeAttribute("aria-invalid");
}

/** Show a value in a box, unless the user is typing there. @param {HTMLInputElement} input @param {unknown} value */
export function showValue(input, value) {
  stateValues.set(input, String(value ?? ""));
  if (document.activeElement !== input || input.dataset.typing !== "true") restore(input);
}

/** Put back the value in use, and say why the typed one will not do. @param {HTMLInputElement} input @param {string} why */
export function rejectTyping(input, why) {
  const typed = input.value;
  input.dataset.typing = "false";
  restore(input);
  toast(typed ? `“${typed}” was not used. ${why}` : why);
}

/** Let `showValue` overwrite every box again, as it must when another experiment is opened. */
export function forgetTyping() {
  for (const input of document.querySelectorAll("input")) input.dataset.typing = "false";
}

/** A box for a count holds a whole number within its limits. @param {HTMLInputElement} input */
export const holdsCount = (input) => input.value !== "" && input.validity.valid;

/** @param {Event} event */
function checkCount(event) {
  const input = event.target;
  if (!(input instanceof HTMLInputElement) || input.type !== "number" || input.step === "any") return;
  if (!stateValues.has(input) || holdsCount(input) || input.value === stateValues.get(input)) return;
  // An empty box may be a value of its own, as it is where the state has none.
  if (!input.value && !input.required && !input.validity.badInput) return;
  event.stopPropagation();
  const [least, most] = [input.min, input.max].map((limit) => Number(limit).toLocaleString("en"));
  rejectTyping(input, `Type a whole number from ${least} to ${most}.`);
}

export function watchTyping() {
  for (const [event, typing] of [
    ["input", "true"],
    ["focusout", "false"],
  ]) {
    document.addEventListener(event, ({ target }) => {
      if (target instanceof HTMLInputElement && target.type !== "range") target.dataset.typing = typing;
    });
  }
  // This runs before the box's own listener, which then hears only of counts that will do.
  document.addEventListener("change", checkCount, true);
}
