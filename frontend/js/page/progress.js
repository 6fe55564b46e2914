/** The progress bar above the plot. */

import { byId } from "./dom.js";

/** Empirical. For quicker work the bar would only flicker. */
const NOTICEABLE_MS = 250;
/** One token for each piece of work that is under way. @type {Set<symbol>} */
const underWay = new Set();

/** Show progress if the work takes long enough to notice. @template T @param {Promise<T>} work */
export async function withProgress(work) {
  const timer = setTimeout(() => {
    byId("progress").hidden = false;
  }, NOTICEABLE_MS);
  const token = Symbol();
  underWay.add(token);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    underWay.delete(token);
    if (!underWay.size) byId("progress").hidden = true;
  }
}
