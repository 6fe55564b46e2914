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

/**
 * As `debounced`, but a stream of calls cannot put `action` off for more than `most` milliseconds.
 * @param {number} lull @param {number} most @param {() => unknown} action
 */
export function deferred(lull, most, action) {
  let [lullTimer, mostTimer] = [0, 0];
  const run = () => {
    clearTimeout(lullTimer);
    clearTimeout(mostTimer);
    mostTimer = 0;
    action();
  };
  return () => {
    clearTimeout(lullTimer);
    lullTimer = setTimeout(run, lull);
    mostTimer ||= setTimeout(run, most);
  };
}

/** @param {number} milliseconds @returns {Promise<void>} */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
