/** Numbers as text. An upper bound is rounded up and a floor is rounded down, so both stay true as shown. */

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/** Sizes in this range are written out, and others get a power of ten. */
const PLAIN_SIZES = { from: 1e-4, below: 1e6 };
const IN_FULL = new Intl.NumberFormat("en", { maximumSignificantDigits: 15 });

/** @param {number} value @param {number} digits @param {(value: number) => number} round */
function written(value, digits, round) {
  if (value === 0 || !Number.isFinite(value)) return value === 0 ? "0" : "∞";
  // Round to twelve digits first, so that 0.1 plus a rounding error does not become 0.101.
  const [mantissa, exponent] = value.toExponential(11).split("e");
  const rounded = Number(`${round(Number(`${mantissa}e${digits - 1}`))}e${Number(exponent) - digits + 1}`);
  const size = Math.abs(rounded);
  if (size >= PLAIN_SIZES.from && size < PLAIN_SIZES.below) return IN_FULL.format(rounded).replace("-", "−");
  const [lead, power] = rounded.toExponential().split("e");
  const raised = String(Number(power)).replace(/./g, (digit) => SUPERSCRIPTS[Number(digit)] ?? "⁻");
  return `${lead.replace("-", "−")}×10${raised}`;
}

/** Rounded to the nearest number of that many significant digits. @param {number} value */
export const about = (value, digits = 3) => written(value, digits, Math.round);
/** Rounded up, for an upper bound. @param {number} value */
export const atMost = (value, digits = 3) => written(value, digits, Math.ceil);
/** Rounded down, for a floor. @param {number} value */
export const atLeast = (value, digits = 3) => written(value, digits, Math.floor);

/** A sentence of the server's, with 3.4e-5 written as the page writes it. No digit changes. @param {string} text */
export const withPowersOfTen = (text) => text.replace(/\b\d(\.\d+)?e-?\d+\b/g, (number) => about(Number(number), 12));

/** "1 node", or "1,024 nodes". @param {number} count @param {string} noun */
export const counted = (count, noun) => `${IN_FULL.format(count)} ${noun}${count === 1 ? "" : "s"}`;
