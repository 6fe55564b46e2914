/** The experiment's state, and its two stored forms: the URL and the saved file. Both carry a version. */

/** @import {State} from "./properties.js" */
/** @import {Points} from "./types.js" */
import { debounced } from "./dom.js";
import { DEFAULTS, differences, restored } from "./properties.js";

const VERSION = 1;
const FILE_FORMAT = "approxlab-experiment";
const MOST_LINKED_POINTS = 1000;
const IN_THIS_TAB = "tab:";

export let state = DEFAULTS;
/** Whether a drag or a sweep is under way, so that more changes are about to come. */
export let moving = false;

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

/**
 * @param {Partial<State>} changes
 * @param {"step" | "moving" | "quiet"} [kind] Only a step gets its own place in the browser's history.
 */
export function update(changes, kind = "step") {
  state = { ...state, ...changes };
  moving = kind === "moving";
  if (kind === "step" && linkFor(state) !== location.hash) history.pushState(null, "", linkFor(state));
  if (kind === "quiet") history.replaceState(null, "", linkFor(state));
  if (moving) settleLater();
  for (const listener of listeners) listener();
}

// Typing and key repeats have no clear end, so a pause counts as one.
const settleLater = debounced(900, () => moving && update({}));

/** @param {string} name */
const isText = (name) => typeof Reflect.get(DEFAULTS, name) === "string" || name === "formula";

/** @param {State} of */
export const fitsInLink = (of) => !of.points || of.points.x.length <= MOST_LINKED_POINTS;

/** The part of the URL after the path. It is a fragment, so it never reaches the server. @param {State} of */
export function linkFor(of) {
  const fields = new URLSearchParams({ v: String(VERSION) });
  for (const [name, value] of Object.entries({ ...differences(of), seed: of.seed })) {
    if (name === "points" && of.points && !fitsInLink(of)) fields.set(name, keptInTab(of.points));
    else fields.set(name, isText(name) ? String(value) : JSON.stringify(value));
  }
  return `#${String(fields).replaceAll("%2C", ",")}`;
}

/** @type {Map<string, Points>} */
const kept = new Map();

/** Data too large for a link stay with the tab, so that reload and Back still work. @param {Points} points */
function keptInTab(points) {
  for (const [key, each] of kept) if (each === points) return key;
  const key = `${IN_THIS_TAB}${Date.now()}`;
  kept.set(key, points);
  try {
    sessionStorage.clear();
    sessionStorage.setItem(key, JSON.stringify(points));
  } catch {
    // Storage is full or forbidden. A reload will then say that the data are gone.
  }
  return key;
}

/** @param {string} name @param {string} text */
function decoded(name, text) {
  if (name === "points" && text.startsWith(IN_THIS_TAB)) {
    const points = kept.get(text) ?? JSON.parse(sessionStorage.getItem(text) ?? "null");
    if (!points) throw new Error("its data were too large for a link, and must be shared as a saved experiment");
    kept.set(text, points);
    return points;
  }
  try {
    return isText(name) ? text : JSON.parse(text);
  } catch {
    throw new Error(`its setting “${name.slice(0, 30)}” is cut short or garbled`);
  }
}

/** @param {unknown} version */
function checkVersion(version) {
  if (Number(version) > VERSION) throw new Error("it was made by a newer release of approxlab");
  if (Number(version) !== VERSION) throw new Error("it has no version");
}

/** It throws, with the reason, if the link is damaged. @param {string} hash */
export function fromLink(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  if (!fields.size) return DEFAULTS;
  checkVersion(fields.get("v"));
  fields.delete("v");
  return restored(Object.fromEntries([...fields].map(([name, text]) => [name, decoded(name, text)])));
}

/** @param {State} of */
export function fileFor(of) {
  return JSON.stringify({ format: FILE_FORMAT, version: VERSION, experiment: differences(of) });
}

/** It throws, with the reason, if the file is damaged. @param {string} text */
export function fromFile(text) {
  let file;
  try {
    file = JSON.parse(text);
  } catch {
    throw new Error("it is cut short, or is not JSON");
  }
  if (file?.format !== FILE_FORMAT || !(file.experiment instanceof Object))
    throw new Error("it is not a saved experiment");
  checkVersion(file.version);
  return restored(file.experiment);
}
