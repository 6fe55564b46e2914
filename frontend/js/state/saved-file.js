/** A state as a saved experiment, and back. */

/** @import {State} from "./settings.js" */
import { differences, restored } from "./settings.js";
import { migrated, readableVersion, VERSION } from "./versions.js";

const FILE_FORMAT = "approxlab-experiment";

/** @param {State} state */
export function fileFor(state) {
  return JSON.stringify({ format: FILE_FORMAT, version: VERSION, experiment: differences(state) });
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
  return restored(migrated(file.experiment, readableVersion(file.version)));
}
