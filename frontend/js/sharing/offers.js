/** What the export dialog's buttons do with their results: save a file, offer its text to copy, or show a problem. */

import { copyText } from "../page/clipboard.js";
import { button, byId } from "../page/dom.js";
import { download } from "./download.js";

/** Empirical. A longer text would be slow to lay out, so only its start is shown. */
const MOST_SHOWN = 200_000;
const TEXT_TYPES = /^text\/|json|svg/;

/** The whole of the text on offer. */
let offered = "";

export function withdrawOffer() {
  byId("export-offer").hidden = true;
  byId("export-problem").textContent = "";
}

/** @param {string} text @param {string} note */
function showOffer(text, note) {
  offered = text;
  byId("export-offer").hidden = false;
  byId("export-text", HTMLTextAreaElement).value = text.slice(0, MOST_SHOWN);
  byId("export-note").textContent = text.length > MOST_SHOWN ? `${note} Only its start is shown.` : note;
  byId("export-offer").scrollIntoView({ block: "nearest" });
}

export function copyOffer() {
  const copied = copyText(offered);
  byId("export-note").textContent = copied
    ? "Copied."
    : "The browser did not allow that. Press Copy, or copy it below.";
}

/** Copy text, and show it too. @param {string} text */
export function offerText(text) {
  const dialog = byId("export-dialog", HTMLDialogElement);
  if (!dialog.open) dialog.showModal();
  showOffer(text, "");
  copyOffer();
}

/** Save a file. A browser may hold it back, so a text file is offered to copy as well. @param {string} name @param {Blob} file */
export async function offerFile(name, file) {
  download(name, file);
  if (TEXT_TYPES.test(file.type)) showOffer(await file.text(), `The text of ${name}.`);
}

/** A button whose failure is shown in the dialog. @param {string} label @param {() => unknown} action */
export function actionButton(label, action) {
  return button(label, async () => {
    withdrawOffer();
    try {
      await action();
    } catch (error) {
      byId("export-problem").textContent = /** @type {Error} */ (error).message;
      byId("export-problem").scrollIntoView({ block: "nearest" });
    }
  });
}
