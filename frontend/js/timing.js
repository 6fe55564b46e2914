/** Waiting, and putting off work. */

/**
 * A function that runs `action` once its calls have paused for this long.
 * @template {unknown[]} A @param {number} milliseconds @param {(...values: A) => unknown} action
 */
export function debounced(milliseconds, action) {
  let timer = 0;
  return (/** @type {A} */ ...values) => {
    clearTimeout(timer);
    timer = setTimeout(() => action(...values), milliseconds);
  };
}

/** @param {number} milliseconds @returns {Promise<void>} */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
