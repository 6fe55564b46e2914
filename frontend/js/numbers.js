/** Numbers for people. An upper bound is rounded up and a floor is rounded down, so both stay true. */

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** @param {number} value @param {number} digits @param {(value: number) => number} round */
function written(value, digits, round) {
  if (value === 0 || !Number.isFinite(value)) return value === 0 ? "0" : "∞";
  // Twelve digits first, so that 0.1 plus a rounding error does not become 0.101.
  const [mantissa, exponent] = value.toExponential(11).split("e");
  const rounded = Number(`${round(Number(`${mantissa}e${digits - 1}`))}e${Number(exponent) - digits + 1}`);
  const size = Math.abs(rounded);
  if (size >= 1e-4 && size < 1e6)
    return rounded.toLocaleString("en", { maximumSignificantDigits: 15 }).replace("-", "−");
  const [lead, power] = rounded.toExponential().split("e");
  const raised = String(Number(power)).replace(/./g, (digit) => RAISED[Number(digit)] ?? "⁻");
  return `${lead.replace("-", "−")}×10${raised}`;
}

/** @param {number} value */
export const about = (value, digits = 3) => written(value, digits, Math.round);
/** @param {number} value */
export const atMost = (value, digits = 3) => written(value, digits, Math.ceil);
/** @param {number} value */
export const atLeast = (value, digits = 3) => written(value, digits, Math.floor);

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** A number as people type it, such as `0,5` or `−2π`; NaN if it is none. @param {string} text */
export function typedNumber(text) {
  const plain = text.replace(/\s/g, "").replace(/[−–]/g, "-").toLowerCase();
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(plain)) return Number.NaN; // A thousand and more, or about one?
  const match = /^([-+]?)(\d*[.,]?\d*(?:e[-+]?\d+)?)[*·]?(π|pi|e)?(?:\/(\d+))?$/.exec(plain);
  if (!match || !(match[2] || match[3])) return Number.NaN;
  const unit = match[3] ? (match[3] === "e" ? Math.E : Math.PI) : 1;
  const value = (Number(`${match[1]}${match[2].replace(",", ".") || 1}`) * unit) / Number(match[4] ?? 1);
  return Number.isFinite(value) ? value : Number.NaN;
}

/** The least and the greatest. @param {(number | null)[]} values */
export function extent(values) {
  let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const value of values) if (value !== null) [low, high] = [Math.min(low, value), Math.max(high, value)];
  return [low, high];
}

/** That range with a margin, and never empty. @param {(number | null)[]} values @param {number} margin */
export function padded(values, margin) {
  const [low, high] = extent(values);
  const room = (high - low) * margin || Math.abs(high) * margin || 1;
  return [low - room, high + room];
}

/** @param {number} low @param {number} high @param {number} count */
export const evenly = (low, high, count) =>
  Array.from({ length: count }, (_, i) => low + ((high - low) * i) / (count - 1));

export const NORM_NAMES = { sup: "Worst error", l2: "RMS error", l1: "Mean error" };
