/** The boxes Width and Node take effect as one types, so they must never be left with a number that is not in use. */

import { forgetTyping, rejectTyping } from "../../page/inputs.js";

const LIVE_COUNTS = "#count, #node-alone";

/** @param {EventTarget | null} target @returns {target is HTMLInputElement} */
const isLiveCount = (target) => target instanceof HTMLInputElement && target.matches(LIVE_COUNTS);

/** No further digit can mend a number that is too great, so it is refused at once. @param {Event} event */
function refuseTooGreat(event) {
  const box = event.target;
  if (!isLiveCount(box) || !box.validity.rangeOverflow) return;
  event.stopPropagation();
  const [least, most] = [box.min, box.max].map((limit) => Number(limit).toLocaleString("en"));
  rejectTyping(box, `Type a whole number from ${least} to ${most}.`);
}

export function watchLiveCounts() {
  document.addEventListener("input", refuseTooGreat, true);
  // A click on a plot leaves the focus in the box, and may choose another number.
  const endTyping = (/** @type {Event} */ { type, target }) => {
    const box = document.activeElement;
    if (isLiveCount(box) && (type === "change" || target !== box)) forgetTyping();
  };
  for (const name of ["pointerdown", "change"]) document.addEventListener(name, endTyping, true);
}
