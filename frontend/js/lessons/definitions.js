/** A marked word in a lesson has the lesson's own definition, and lights its part of the picture. */

import { pointing as onPage } from "../page/definitions.js";
import { make } from "../page/dom.js";
import { light } from "../stage/lighting.js";
import { store } from "../state/store.js";
import { placeOf } from "./library.js";

/** A lesson's text, which the server has typeset and made safe. @param {string} html */
export function typeset(html) {
  const text = make("div", { className: "prose", innerHTML: html });
  for (const word of text.querySelectorAll("[data-term], [data-show]")) word.setAttribute("tabindex", "0");
  return text;
}

/** @param {Element | null} word */
function lightAndDefine(word) {
  const part = word?.getAttribute("data-show") ?? "";
  light(part);
  const [terms, name] = [placeOf(store.state)?.lesson.terms ?? {}, word?.getAttribute("data-term") ?? part];
  return Object.hasOwn(terms, name) ? terms[name] : "";
}

export const pointing = {
  start() {
    onPage.inLesson = lightAndDefine;
  },
  /** @param {Element | null} word */
  at: (word) => onPage.at(word),
};
