/** Opening a link, a saved experiment or a dropped file. A damaged one gives the default experiment, and the reason. */

/** @import {State} from "../state/settings.js" */
/** @import {ChangeKind} from "../state/store.js" */
import { Refusal } from "../api/client.js";
import { catalog } from "../experiment/catalog.js";
import { fitting } from "../experiment/fitting.js";
import { withLesson } from "../lessons/library.js";
import { byId } from "../page/dom.js";
import { forgetTyping } from "../page/inputs.js";
import { report } from "../page/messages.js";
import { fromLink } from "../state/links.js";
import { fromFile } from "../state/saved-file.js";
import { DEFAULTS, quoted } from "../state/settings.js";
import { store } from "../state/store.js";
import { tableDialog } from "../tables/dialog.js";

/** It throws, with the reason, if the state names something that the server does not offer. @param {State} state */
function checkNames({ method, activation, preset, pins }) {
  /** @type {[string, string[], {name: string}[]][]} */
  const known = [
    ["method", [method, ...pins.map((pin) => pin.method)], catalog.methods],
    ["activation", [activation], [...catalog.activations, { name: "typed" }]],
    ["preset", [preset], catalog.presets],
  ];
  for (const [kind, names, entries] of known) {
    const unknown = names.find((name) => !entries.some((entry) => entry.name === name));
    if (unknown !== undefined) throw new Error(`there is no ${kind} ${quoted(unknown)}`);
  }
}

class Opener {
  /** What is being opened, until the server has accepted it. @type {{what: "link" | "file", state: State} | null} */
  #pending = null;

  start() {
    store.onChange(() => report("opening", ""));
    fitting.onReply(() => {
      this.#pending = null;
    });
    fitting.onFailure((error) => this.#handleFailure(error));
    const chooser = byId("experiment-file", HTMLInputElement);
    chooser.onchange = async () => {
      if (chooser.files?.[0]) await this.#openFile(chooser.files[0]);
      chooser.value = "";
    };
    addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    addEventListener("drop", (event) => {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      if (file.name.toLowerCase().endsWith(".json")) this.#openFile(file);
      else tableDialog.load(file, file.name);
    });
    addEventListener("popstate", () => this.openLink());
  }

  /** Open the link in the address bar. */
  openLink() {
    // The page's own links always carry a seed, so one without a seed was written by hand.
    this.#open("link", () => withLesson(fromLink(location.hash), !location.hash.includes("seed=")), "quiet");
  }

  /** @param {File} file */
  async #openFile(file) {
    const text = await file.text();
    byId("export-dialog", HTMLDialogElement).close();
    this.#open("file", () => withLesson(fromFile(text), false), "step");
  }

  /** @param {"link" | "file"} what @param {() => State} read @param {ChangeKind} kind */
  #open(what, read, kind) {
    let next;
    try {
      next = read();
      checkNames(next);
    } catch (error) {
      return this.#fallBack(what, /** @type {Error} */ (error).message);
    }
    forgetTyping();
    store.update(next, kind);
    this.#pending = { what, state: store.state };
  }

  /** True if the server refused what was being opened, and the default has taken its place. @param {Error} error */
  #handleFailure(error) {
    const pending = this.#pending;
    if (pending?.state !== store.state || !(error instanceof Refusal)) return false;
    // Back may return to a request that was refused. The last picture then stays, as it did the first time.
    if (fitting.shown && pending.what === "link") return false;
    this.#fallBack(pending.what, error.message);
    return true;
  }

  /** @param {string} what @param {string} reason */
  #fallBack(what, reason) {
    this.#pending = null;
    store.update(DEFAULTS, "quiet");
    report(
      "opening",
      `This ${what} could not be opened: ${reason.replace(/\.$/, "")}. Here is the default experiment.`,
    );
  }
}

export const opener = new Opener();
