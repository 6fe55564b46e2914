/** The progress bar above the plot. */

import { byId } from "./dom.js";

/** Empirical. For quicker work the bar would only flicker. */
const NOTICEABLE_MS = 250;
const TICK_MS = 250;
/** Empirical. The bar is this full at the expected time. It then slows, as a busy server may take much longer. */
const SHARE_WHEN_DUE = 0.85;
/** One token for each piece of work that is under way. @type {Set<symbol>} */
const underWay = new Set();

/**
 * Show progress if the work takes long enough to notice. If its length can be foreseen, the bar fills.
 * @template T @param {Promise<T>} work @param {number} [expectedMs]
 */
export async function withProgress(work, expectedMs) {
  const timer = setTimeout(() => {
    byId("progress").hidden = false;
  }, NOTICEABLE_MS);
  const stopFilling = expectedMs ? fill(expectedMs) : null;
  const token = Symbol();
  underWay.add(token);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    stopFilling?.();
    underWay.delete(token);
    if (!underWay.size) byId("progress").hidden = true;
  }
}

/** Fills the bar as time passes. @param {number} expectedMs @returns {() => void} what stops it */
function fill(expectedMs) {
  const [bar, start] = [byId("progress"), performance.now()];
  const ticker = setInterval(() => {
    const elapsed = (performance.now() - start) / expectedMs;
    const share = elapsed <= 1 ? SHARE_WHEN_DUE * elapsed : 1 - (1 - SHARE_WHEN_DUE) / elapsed;
    bar.ariaValueNow = String(Math.floor(100 * share));
    bar.style.setProperty("--done", `${100 * share}%`);
  }, TICK_MS);
  return () => {
    clearInterval(ticker);
    bar.ariaValueNow = null;
  };
}
