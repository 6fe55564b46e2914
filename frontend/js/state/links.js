/** A state as a link, and back. The link is a URL's fragment, so it never reaches the server. */

/** @import {Points} from "../api/types.js" */
/** @import {State} from "./settings.js" */
import { inputsOf } from "../experiment/points.js";
import { DEFAULTS, differences, quoted, restored } from "./settings.js";
import { migrated, readableVersion, VERSION } from "./versions.js";

const MOST_LINKED_POINTS = 1000;
const MOST_LINKED_NUMBERS = 5000;
const IN_THIS_TAB = "tab:";
/** Data too large for a link, by the key that stands for them in it. @type {Map<string, Points>} */
const kept = new Map();

/** Text is stored as typed, and every other value as JSON. @param {string} name @param {unknown} value */
const isText = (name, value) =>
  typeof Reflect.get(DEFAULTS, name) === "string" ||
  name === "formula" ||
  (name === "step" && !/^\d+$/.test(String(value)));

/** @param {State} state */
export const fitsInLink = ({ points }) =>
  !points || points.y.length <= Math.min(MOST_LINKED_POINTS, MOST_LINKED_NUMBERS / (inputsOf(points) + 1));

/** The fragment, from its `#` on. It always holds the seed. @param {State} state */
export function linkFor(state) {
  const fields = new URLSearchParams({ v: String(VERSION) });
  for (const [name, value] of Object.entries({ ...differences(state), seed: state.seed })) {
    if (name === "points" && state.points && !fitsInLink(state)) fields.set(name, keptInTab(state.points));
    else fields.set(name, isText(name, value) ? String(value) : JSON.stringify(value));
  }
  return `#${String(fields).replaceAll("%2C", ",")}`;
}

/**
 * Data too large for a link stay with the tab. The newest are also stored, so that their address opens in this tab
 * when it is pasted, and so has no entry in the history.
 * @param {Points} points
 */
function keptInTab(points) {
  for (const [key, each] of kept) if (each === points) return key;
  const key = `${IN_THIS_TAB}${Date.now()}-${kept.size}`;
  kept.set(key, points);
  try {
    sessionStorage.clear();
    sessionStorage.setItem(key, JSON.stringify(points));
  } catch {
    // Storage is full or forbidden. The history's entry still holds the data.
  }
  return key;
}

/** @param {string} name @param {string} text @param {Points | null} carried */
function decoded(name, text, carried) {
  if (name === "points" && text.startsWith(IN_THIS_TAB)) {
    const points = kept.get(text) ?? carried ?? JSON.parse(sessionStorage.getItem(text) ?? "null");
    if (!points) throw new Error("its data were too large for a link, and must be shared as a saved experiment");
    kept.set(text, points);
    return points;
  }
  try {
    return isText(name, text) ? text : JSON.parse(text);
  } catch {
    throw new Error(`its setting ${quoted(name)} is cut short or garbled`);
  }
}

/**
 * It throws, with the reason, if the link is damaged.
 * @param {string} hash @param {Points | null} carried The data that the link's entry in the history holds.
 */
export function fromLink(hash, carried = null) {
  const fields = new URLSearchParams(hash.slice(1));
  if (!fields.size) return DEFAULTS;
  const version = readableVersion(fields.get("v"));
  fields.delete("v");
  const stored = Object.fromEntries([...fields].map(([name, text]) => [name, decoded(name, text, carried)]));
  return restored(migrated(stored, version));
}
