/** Opening a link or a saved file. One that is damaged gives the default experiment, and the reason. */

/** @import {State} from "./properties.js" */
import { Refusal } from "./api.js";
import { catalog } from "./catalog.js";
import { loadTable } from "./dialogs/table.js";
import { byId } from "./dom.js";
import { onFailure, onReply, shown } from "./experiment.js";
import { withLesson } from "./lessons.js";
import { report } from "./messages.js";
import { DEFAULTS } from "./properties.js";
import { fromFile, fromLink, onChange, state, update } from "./state.js";

/** What is being opened, until the server has accepted it. @type {{what: string, state: State} | null} */
let opening = null;

/** @param {string} what @param {string} reason */
function fallBack(what, reason) {
  opening = null;
  update(DEFAULTS, "quiet");
  report("opening", `This ${what} could not be opened: ${reason.replace(/\.$/, "")}. Here is the default experiment.`);
}

/** @param {State} of */
function checkNames({ method, activation, preset, pins }) {
  /** @type {[string, string[], {name: string}[]][]} */
  const known = [
    ["method", [method, ...pins.map((pin) => pin.method)], catalog.methods],
    ["activation", [activation], [...catalog.activations, { name: "typed" }]],
    ["preset", [preset], catalog.presets],
  ];
  for (const [kind, names, entries] of known) {
    const stranger = names.find((name) => !entries.some((entry) => entry.name === name));
    if (stranger !== undefined) throw new Error(`there is no ${kind} “${stranger.slice(0, 30)}”`);
  }
}

/** @param {string} what @param {() => State} read @param {"step" | "quiet"} kind */
function open(what, read, kind) {
  let next;
  try {
    next = read();
    checkNames(next);
  } catch (error) {
    return fallBack(what, /** @type {Error} */ (error).message);
  }
  for (const input of document.querySelectorAll("input")) input.dataset.typing = "false";
  update(next, kind);
  opening = { what, state };
}

/** @param {File} file */
async function openFile(file) {
  const text = await file.text();
  byId("export-dialog", HTMLDialogElement).close();
  open("file", () => withLesson(fromFile(text), false), "step");
}

export function startOpening() {
  onChange(() => report("opening", ""));
  onReply(() => {
    opening = null;
  });
  // Back may return to a request that was refused. The last picture then stays, as it did the first time.
  onFailure((error) => {
    if (opening?.state !== state || !(error instanceof Refusal) || (shown && opening.what === "link")) return false;
    fallBack(opening.what, error.message);
    return true;
  });
  const chooser = byId("experiment-file", HTMLInputElement);
  chooser.onchange = async () => {
    if (chooser.files?.[0]) await openFile(chooser.files[0]);
    chooser.value = "";
  };
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    if (file.name.toLowerCase().endsWith(".json")) openFile(file);
    else loadTable(file, file.name);
  });
  addEventListener("popstate", openLink);
}

export function openLink() {
  // The page's own links always carry a seed.
  open("link", () => withLesson(fromLink(location.hash), !location.hash.includes("seed=")), "quiet");
}
