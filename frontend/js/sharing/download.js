/** Handing the user a file. */

import { make } from "../page/dom.js";

/** Empirical. A browser does not say when it has finished reading a download, so the file is kept this long. */
const DOWNLOAD_LIFE_MS = 60_000;

/** @param {string} name @param {Blob | string} content A file, or the address of one. */
export function download(name, content) {
  const href = typeof content === "string" ? content : URL.createObjectURL(content);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFE_MS);
}
