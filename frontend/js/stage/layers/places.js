/** Where the diagram of a deep network puts its nodes. The layers are rows, or columns if there are many. */

// Both are empirical, in pixels.
const LARGEST_RADIUS = 9;
const GAP = 0.6;
/** More layers than this, with the inputs and the output, would not fit as rows. Empirical. */
const MOST_ROWS = 6;
/** Empirical: narrower layers fit in columns, and read from left to right as usual. */
const MOST_IN_A_COLUMN = 7;

/** @param {number[]} counts The nodes in each layer, from the inputs to the output. */
export const standsInColumns = (counts) => counts.length > MOST_ROWS || Math.max(...counts) <= MOST_IN_A_COLUMN;

/**
 * For each layer, the centres of its nodes and their radius.
 * @param {number[]} counts @param {number} width @param {number} height
 */
export function placesFor(counts, width, height) {
  const inColumns = standsInColumns(counts);
  const [along, across] = inColumns ? [width, height] : [height, width];
  const stride = (along - 2 * (LARGEST_RADIUS + 1)) / (counts.length - 1);
  return counts.map((count, layer) => ({
    radius: Math.max(1, Math.min(LARGEST_RADIUS, across / count / 2 - GAP, 0.36 * stride)),
    centres: Array.from({ length: count }, (_, node) => {
      const place = [LARGEST_RADIUS + 1 + layer * stride, (across * (node + 0.5)) / count];
      return inColumns ? place : place.toReversed();
    }),
  }));
}
