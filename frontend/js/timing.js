/** Waiting, and putting off work. */

// Both are empirical.
const LULL_MS = 150;
const LONGEST_DELAY_MS = 600;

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
 * As `debounced`, for what must follow a drag without slowing it. A stream of calls puts `action` off only so long.
 * @param {() => unknown} action
 */
export function afterLull(action) {
  let [lullTimer, mostTimer] = [0, 0];
  const run = () => {
    clearTimeout(lullTimer);
    clearTimeout(mostTimer);
    mostTimer = 0;
    action();
  };
  return () => {
    clearTimeout(lullTimer);
    lullTimer = setTimeout(run, LULL_MS);
    mostTimer ||= setTimeout(run, LONGEST_DELAY_MS);
  };
}

/** @param {number} milliseconds @returns {Promise<void>} */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
