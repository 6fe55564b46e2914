/** Keeps the browser's address and history, and an embedded page's link to the full one, in step with the state. */

/** @import {State} from "../state/settings.js" */
/** @import {ChangeKind} from "../state/store.js" */
import { fitting } from "../experiment/fitting.js";
import { byId } from "../page/dom.js";
import { fitsInLink, linkFor, tooLargeForLink } from "../state/links.js";
import { store } from "../state/store.js";
import { afterLull } from "../timing.js";

/** A frame shares its host's history, where Back should leave the host's page. */
const isFramed = window.self !== window.top;

/** A movement, or all that a held key does, is one entry in the history, which is rewritten as it goes on. */
class AddressBar {
  /** Where the movement under way has got to. @type {State | null} */
  #moved = null;
  /** Whether the newest entry belongs to the movement or the key that is under way. */
  #entryIsOpen = false;
  #keyRepeats = false;
  #recordMovementSoon = afterLull(() => this.recordMovement());

  /** While this is set, the address stays as it is. */
  held = false;

  /** @param {boolean} repeats */
  noteKey(repeats) {
    this.#keyRepeats = repeats;
  }

  recordMovement() {
    if (this.#moved) this.#record(this.#moved);
  }

  /** @param {ChangeKind} kind */
  follow(kind) {
    if (this.held && kind !== "quiet") return;
    if (kind === "moving") {
      this.#moved = store.state;
      return this.#recordMovementSoon();
    }
    if (kind === "step") this.recordMovement();
    this.#moved = null;
    this.#entryIsOpen = kind === "quiet" || this.#keyRepeats;
    this.#record(store.state);
    this.#entryIsOpen = false;
  }

  /** @param {State} state */
  #record(state) {
    const link = linkFor(state);
    byId("open-full").setAttribute("href", `./${link}`);
    // Data or a network too large for a link travel with the entry, so that each outlasts a reload.
    const data = fitsInLink(state) ? null : tooLargeForLink(state);
    if (link === location.hash && Boolean(data) === Boolean(history.state)) return;
    if (isFramed || this.#entryIsOpen) history.replaceState(data, "", link);
    else history.pushState(data, "", link);
    this.#entryIsOpen = true;
  }
}

const bar = new AddressBar();

/**
 * Keep the address and the history out of some work that changes the state and then puts it back.
 * @template T @param {() => Promise<T>} work
 */
export async function withAddressHeld(work) {
  bar.recordMovement();
  bar.held = true;
  try {
    return await work();
  } finally {
    bar.held = false;
  }
}

export function startAddressBar() {
  addEventListener("keydown", ({ repeat }) => bar.noteKey(repeat), true);
  for (const name of ["keyup", "blur"]) addEventListener(name, () => bar.noteKey(false));
  store.onChange((kind) => bar.follow(kind));
  // A refusal tempts the user to reload.
  fitting.onFailure(() => fitting.failure && bar.recordMovement());
}
