/** Telling the user what happened, without disturbing the picture. */

import { connection } from "./api.js";
import { byId, debounced } from "./dom.js";

const LOST = "The server cannot be reached. The picture stays, and will catch up when the server is back.";
/** @type {Map<string, string>} */
const problems = new Map();

/** Each source has at most one problem, which stays until it is cleared. @param {string} source @param {string} message */
export function report(source, message) {
  if (message) problems.set(source, message);
  else if (!problems.delete(source)) return;
  const text = [...new Set(problems.values())].join(" ");
  if (byId("banner-text").textContent !== text) byId("banner-text").textContent = text;
  byId("banner").hidden = !text;
}

const hideToast = debounced(6000, () => byId("toast").replaceChildren());

/** @param {string} message */
export function toast(message) {
  byId("toast").textContent = message;
  hideToast();
}

/** For a screen reader, once the results have stopped changing. */
export const announce = debounced(1000, (/** @type {string} */ message) => {
  if (byId("announcement").textContent !== message) byId("announcement").textContent = message;
});

let working = 0;

/** Show progress if the work takes long enough to notice. @template T @param {Promise<T>} work */
export async function withProgress(work) {
  const timer = setTimeout(() => {
    byId("progress").hidden = false;
  }, 250);
  working++;
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    if (!--working) byId("progress").hidden = true;
  }
}

connection.addEventListener("lost", () => report("connection", LOST));
connection.addEventListener("found", () => report("connection", ""));
byId("dismiss").onclick = () => {
  for (const source of [...problems.keys()]) report(source, "");
};
