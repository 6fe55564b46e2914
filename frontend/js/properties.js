/** Everything that makes up an experiment: its default, and what a link or a saved file may hold for it. */

/** @import {Activation, Options, Points} from "./types.js" */
/** @typedef {{activation: Activation, w: number[], b: number[], a: number[], c: number}} HandBuilt */
/** @typedef {{method: string, activation: string, typed: string, norm: string, options: Options}} Pin */
/** @typedef {(value: unknown) => boolean} Check */

/** @type {Check} */
const text = (value) => typeof value === "string" && value.length <= 4000;
/** @type {Check} */
const number = (value) => Number.isFinite(value);
/** @type {Check} */
const flag = (value) => typeof value === "boolean";
/** @type {(low: number, high: number) => Check} */
const within = (low, high) => (value) => number(value) && Number(value) >= low && Number(value) <= high;
/** @type {(low: number, high: number) => Check} */
const whole = (low, high) => (value) => Number.isInteger(value) && within(low, high)(value);
/** @type {(...values: string[]) => Check} */
const oneOf =
  (...values) =>
  (value) =>
    values.includes(/** @type {string} */ (value));
/** @type {(item: Check, least: number, most: number) => Check} */
const list = (item, least, most) => (value) =>
  Array.isArray(value) && within(least, most)(value.length) && value.every(item);
/** @type {(fields: Record<string, Check>) => Check} */
const record = (fields) => (value) =>
  value instanceof Object && Object.entries(fields).every(([name, check]) => check(Reflect.get(value, name)));
/** @type {Check} */
const options = (value) =>
  value instanceof Object && !Array.isArray(value) && Object.values(value).every((each) => text(each) || number(each));
/** @type {Check} */
const activation = (value) => text(value) || record({ formula: text })(value);

const norm = oneOf("sup", "l2");
const numbers = list(number, 2, 100_000);
const weights = list(number, 1, 64);

/** @template T @param {T} initial @param {Check} check */
const property = (initial, check) => ({ initial, check });

export const PROPERTIES = {
  preset: property("sine", text),
  formula: property(/** @type {string | null} */ (null), text),
  domain: property(/** @type {number[][] | null} */ (null), list(list(number, 2, 2), 1, 100)),
  dimension: property(2, whole(1, 100)),
  points: property(/** @type {Points | null} */ (null), record({ x: numbers, y: numbers })),
  as: property("data", oneOf("data", "curve")),
  holdout: property(0, within(0, 0.9)),
  names: property(["x", "y"], list(text, 2, 2)),

  method: property("best", text),
  activation: property("relu", text),
  typed: property("x^10", text),
  width: property(8, whole(1, 100_000)),
  epsilon: property(/** @type {number | null} */ (null), within(Number.MIN_VALUE, Number.MAX_VALUE)),
  norm: property("sup", norm),
  seed: property(0, whole(0, Number.MAX_SAFE_INTEGER)),
  options: property(/** @type {Options} */ ({}), options),
  hand: property(
    /** @type {HandBuilt | null} */ (null),
    record({ activation, w: weights, b: weights, a: weights, c: number }),
  ),
  challenge: property(false, flag),

  view: property("", text),
  sweep: property(0.6, within(0, 1)),
  band: property(false, flag),
  nodes: property(false, flag),
  beyond: property(false, flag),
  surface: property(false, flag),
  axes: property([0, 1], list(whole(0, 99), 2, 2)),
  slice: property(0.5, within(0, 1)),
  pins: property(
    /** @type {Pin[]} */ ([]),
    list(record({ method: text, activation: text, typed: text, norm, options }), 0, 3),
  ),
  pair: property([0.25, 0.7], list(within(-1, 1), 2, 2)),
  family: property("exp", text),
  operations: property(/** @type {string[]} */ ([]), list(oneOf("sum", "product"), 0, 12)),

  lesson: property("", text),
  step: property(1, whole(1, 99)),
};

/** @typedef {{[Name in keyof typeof PROPERTIES]: (typeof PROPERTIES)[Name]["initial"]}} State */

export const DEFAULTS = /** @type {State} */ (
  Object.fromEntries(Object.entries(PROPERTIES).map(([name, { initial }]) => [name, initial]))
);

/** The properties that differ from their defaults. @param {State} state */
export function differences(state) {
  const differs = (/** @type {[string, unknown]} */ [name, value]) =>
    name === "points" ? value !== null : JSON.stringify(value) !== JSON.stringify(Reflect.get(DEFAULTS, name));
  return Object.fromEntries(Object.entries(state).filter(differs));
}

/** A whole state from stored properties. It throws, with the reason, if one is damaged. @param {object} stored */
export function restored(stored) {
  for (const [name, value] of Object.entries(stored)) {
    if (!Object.hasOwn(PROPERTIES, name)) throw new Error(`it has an unknown setting, “${name.slice(0, 30)}”`);
    if (!Reflect.get(PROPERTIES, name).check(value)) throw new Error(`its setting “${name}” is not valid`);
  }
  return /** @type {State} */ ({ ...DEFAULTS, ...stored });
}
