/** Telling the user what happened, without disturbing the picture. */

import { connection } from "../api/client.js";
import { debounced } from "../timing.js";
import { byId } from "./dom.js";

// Both are empirical.
const TOAST_MS = 6000;
const QUIET_BEFORE_ANNOUNCING_MS = 1000;
const LOST = "The server cannot be reached. The picture stays, and will catch up when the server is back.";
/** @type {Map<string, string>} */
const problems = new Map();

/**
 * Show a problem in the banner. Each source has at most one, which stays until it reports an empty message.
 * @param {string} source @param {string} message
 */
export function report(source, message) {
  if (message) problems.set(source, message);
  else if (!problems.delete(source)) return;
  const text = [...new Set(problems.values())].join(" ");
  if (byId("banner-text").textContent !== text) byId("banner-text").textContent = text;
  byId("banner").hidden = !text;
}

/** Do something that would withdraw the banner's problems though they still hold. @param {() => void} action */
export function keepingBanner(action) {
  const before = [...problems];
  action();
  for (const [source, message] of before) if (!problems.has(source)) report(source, message);
}

const hideToast = debounced(TOAST_MS, () => byId("toast").replaceChildren());

/** A note that goes away by itself. @param {string} message */
export function toast(message) {
  byId("toast").textContent = message;
  hideToast();
}

/** For a screen reader, once the results have stopped changing. */
export const announce = debounced(QUIET_BEFORE_ANNOUNCING_MS, (/** @type {string} */ message) => {
  if (byId("announcement").textContent !== message) byId("announcement").textContent = message;
});

export function startMessages() {
  connection.addEventListener("lost", () => report("connection", LOST));
  connection.addEventListener("found", () => report("connection", ""));
  byId("dismiss").onclick = () => {
    for (const source of [...problems.keys()]) report(source, "");
  };
}
