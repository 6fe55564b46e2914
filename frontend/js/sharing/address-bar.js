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

/** Empirical. How long to wait after the browser has refused to change its history. */
const RETRY_MS = 1000;

/** A movement, or all that a held key does, is one entry in the history, which is rewritten as it goes on. */
class AddressBar {
  /** Where the movement under way has got to. @type {State | null} */
  #moved = null;
  /** Whether the newest entry belongs to the movement or the key that is under way. */
  #entryIsOpen = false;
  #keyRepeats = false;
  /** Whether `#moved` comes from a held key, and so is complete when the key is let go. */
  #endsWithKey = false;
  #retryTimer = 0;
  #recordMovementSoon = afterLull(() => this.recordMovement());

  /** While this is set, the address stays as it is. */
  held = false;

  /** @param {boolean} repeats */
  noteKey(repeats) {
    this.#keyRepeats = repeats;
    if (!repeats && this.#endsWithKey) this.follow("quiet");
  }

  recordMovement() {
    if (this.#moved) this.#record(this.#moved);
  }

  /** @param {ChangeKind} kind */
  follow(kind) {
    if (this.held && kind !== "quiet") return;
    // Safari allows 100 changes to the history in 10 s, and a held key makes 300.
    this.#endsWithKey = kind !== "moving" && this.#keyRepeats;
    if (this.#endsWithKey) this.#entryIsOpen = true;
    if (kind === "moving" || this.#endsWithKey) {
      this.#moved = store.state;
      return this.#recordMovementSoon();
    }
    if (kind === "step") this.recordMovement();
    this.#moved = null;
    this.#entryIsOpen = kind === "quiet";
    this.#record(store.state);
    this.#entryIsOpen = false;
  }

  /** @param {State} state */
  #record(state) {
    clearTimeout(this.#retryTimer);
    const link = linkFor(state);
    byId("open-full").setAttribute("href", `./${link}`);
    // Data or a network too large for a link travel with the entry, so that each outlasts a reload.
    const data = fitsInLink(state) ? null : tooLargeForLink(state);
    if (link === location.hash && Boolean(data) === Boolean(history.state)) return;
    this.#write(link, data, isFramed || this.#entryIsOpen || link === location.hash ? "replaceState" : "pushState");
    this.#entryIsOpen = true;
  }

  /** @param {string} link @param {object | null} data @param {"replaceState" | "pushState"} change */
  #write(link, data, change) {
    try {
      history[change](data, "", link);
    } catch (error) {
      // Safari refuses a change that comes too soon, and Firefox one with more than 16 MB of data.
      const isTooSoon = error instanceof DOMException && error.name === "SecurityError";
      if (data && !isTooSoon) this.#write(link, null, change);
      else this.#retryTimer = setTimeout(() => this.#write(link, data, change), RETRY_MS);
    }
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
