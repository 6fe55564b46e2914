/** Pointing at a marked word, by mouse, finger or keyboard, shows its definition and lights its part of the picture. */

import { clamp } from "../numbers/ranges.js";
import { byId, make } from "../page/dom.js";
import { light } from "../stage/lighting.js";
import { store } from "../state/store.js";
import { placeOf } from "./library.js";

const MARKED = "[data-term], [data-show]";
// Both are empirical.
/** Time for the pointer to cross from a word onto its definition. */
const LINGER_MS = 120;
const GAP_PX = 6;

const bubble = make("div", { id: "definition", className: "prose", role: "tooltip", hidden: true });

/** A lesson's text, which the server has typeset and made safe. @param {string} html */
export function typeset(html) {
  const text = make("div", { className: "prose", innerHTML: html });
  for (const word of text.querySelectorAll(MARKED)) word.setAttribute("tabindex", "0");
  return text;
}

/** Under the word if there is room, and otherwise over it. @param {Element} word */
function placeBubble(word) {
  const { left, top, bottom } = word.getBoundingClientRect();
  const [{ offsetWidth, offsetHeight }, card] = [bubble, byId("lesson").getBoundingClientRect()];
  const fitsBelow = bottom + offsetHeight + 2 * GAP_PX <= innerHeight;
  // It keeps to the card, so that it never covers what is lit.
  bubble.style.left = `${clamp(left, card.left, Math.max(card.left, card.right - offsetWidth))}px`;
  bubble.style.top = `${fitsBelow ? bottom + GAP_PX : Math.max(0, top - GAP_PX - offsetHeight)}px`;
}

class Pointing {
  /** @type {Element | null} */
  #word = null;
  /** @type {Element | null} */
  #underPointer = null;
  #leaving = 0;

  /** @param {Element | null} word */
  at(word) {
    clearTimeout(this.#leaving);
    if (word === this.#word) return;
    this.#word?.removeAttribute("aria-describedby");
    this.#word = word;
    const part = word?.getAttribute("data-show") ?? "";
    light(part);
    const [terms, name] = [placeOf(store.state)?.lesson.terms ?? {}, word?.getAttribute("data-term") ?? part];
    bubble.hidden = !word || !Object.hasOwn(terms, name);
    if (!word || bubble.hidden) return;
    bubble.innerHTML = terms[name];
    word.setAttribute("aria-describedby", bubble.id);
    placeBubble(word);
  }

  start() {
    const card = byId("lesson");
    card.append(bubble);
    const follow = (/** @type {Event} */ { target }) => {
      const element = /** @type {Element} */ (target);
      this.at(bubble.contains(element) ? this.#word : element.closest(MARKED));
    };
    // A finger is followed when it taps, so that one that scrolls changes nothing.
    document.addEventListener("click", follow);
    document.addEventListener("focusin", follow);
    // Only a move counts: a definition that opens or closes under a resting pointer must not undo the keyboard's choice.
    document.addEventListener("pointermove", (event) => {
      const under = /** @type {Element} */ (event.target).closest(`${MARKED}, #definition`);
      if (event.pointerType === "touch" || under === this.#underPointer) return;
      this.#underPointer = under;
      if (under) follow(event);
      else this.#leaving = setTimeout(() => this.at(null), LINGER_MS);
    });
    document.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || !this.#word) return;
      event.stopPropagation();
      this.at(null);
    });
    addEventListener("scroll", () => this.#word && placeBubble(this.#word), true);
  }
}

export const pointing = new Pointing();
