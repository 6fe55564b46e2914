/** Copying text. */

import { make } from "./dom.js";

/**
 * `navigator.clipboard` is missing over plain HTTP, so this copies a selection. It must follow a click or a key.
 * @param {string} text @returns {boolean} whether the browser allowed it
 */
export function copyText(text) {
  const [area, focused] = [
    make("textarea", { value: text, readOnly: true, className: "copied" }),
    document.activeElement,
  ];
  // Nothing outside an open dialog can be selected.
  (document.querySelector("dialog[open]") ?? document.body).append(area);
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  return copied;
}
