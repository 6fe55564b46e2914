/**
 * The numbers behind a plot, as CSV. Each view offers its own, because the traces will not do:
 * they leave out some data points, outline regions, and move zeros onto logarithmic axes.
 */

/**
 * `z`, if given, has one row of heights for each y.
 * @typedef {{name: string, x: unknown[], y: unknown[], z?: number[][]}} Series
 */
/** @typedef {() => Series[] | Promise<Series[]>} Source */

/** @type {Map<string, Source>} */
const sources = new Map();

/** @param {"plot" | "curve"} id @param {Source} source It is called only for an export. */
export function offerSeries(id, source) {
  sources.set(id, source);
}

/** A spreadsheet would run text that starts like a formula. @param {unknown} value */
const cell = (value) =>
  typeof value === "string" ? `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"` : (value ?? "");

/** @param {string} id */
export async function csvOf(id) {
  const source = sources.get(id);
  if (!source) throw new Error("There are no numbers yet. Wait for the plot.");
  const rows = (await source()).flatMap(({ name, x, y, z }) =>
    z
      ? z.flatMap((row, i) => row.map((height, j) => [name, x[j], y[i], height]))
      : x.map((each, i) => [name, each, y[i], null]),
  );
  return new Blob(["\ufeffseries,x,y,z\n", ...rows.map((row) => `${row.map(cell)}\n`)], { type: "text/csv" });
}
