/** Marks the plot, the verdict and the figures whenever they are not the answer to the settings beside them. */

import { Refusal } from "../api/client.js";
import { fitting } from "../experiment/fitting.js";
import { onShow } from "../experiment/on-show.js";
import { byId } from "../page/dom.js";
import { store } from "../state/store.js";

// Both are empirical.
/** A reply that comes sooner than this needs no mark, which would only flicker. */
const NOTICEABLE_MS = 300;
/** A longer wait is counted aloud, so that the page is seen to be at work. */
const COUNTED_FROM_SECONDS = 2;

/** What is wrong with the picture, in a sentence, or nothing. */
export function standingInWords() {
  const { exhibit, standing } = onShow;
  const failed = fitting.failure instanceof Refusal ? "were refused" : "could not be computed";
  if (standing === "failed" && !exhibit) return `Nothing to show: these settings ${failed}.`;
  if (standing === "failed") return `Out of date: the present settings ${failed}. This is the last fit.`;
  if (standing === "waiting") return exhibit ? "Out of date: the new fit is being computed." : "";
  return standing === "draft" ? `Quick fit. The ${store.state.options.effort ?? "normal"} one is being computed.` : "";
}

class StandingMark {
  /** When the picture or the request last changed. */
  #since = 0;
  /** Whether the mark says "out of date". */
  #outOfDate = false;
  /** What `#since` was taken for. @type {unknown[]} */
  #timed = [];
  /** The exhibit that the mark was last set for. @type {unknown} */
  #marked = null;
  #timer = 0;

  render() {
    const { exhibit, standing } = onShow;
    if (exhibit !== this.#timed[0] || standing !== this.#timed[1]) this.#since = performance.now();
    this.#timed = [exhibit, standing];
    const waited = performance.now() - this.#since;
    const pending = standing === "waiting" || standing === "draft";
    const brief = standing === "waiting" && waited < NOTICEABLE_MS;
    clearTimeout(this.#timer);
    if (pending) this.#timer = setTimeout(() => this.render(), brief ? NOTICEABLE_MS - waited : 1000);
    // A mark that is there already stays until a picture comes.
    if (brief && this.#outOfDate && exhibit === this.#marked) return;
    this.#marked = exhibit;
    this.#outOfDate = Boolean(exhibit) && !brief && (standing === "waiting" || standing === "failed");
    const draft = Boolean(exhibit?.draft) && !this.#outOfDate;
    const seconds = Math.floor(waited / 1000);
    const clock = pending && exhibit && seconds >= COUNTED_FROM_SECONDS ? ` ${seconds} s` : "";
    byId("standing").textContent = brief ? (draft ? "Quick fit." : "") : standingInWords() + clock;
    byId("verdict-standing").textContent = this.#outOfDate ? "Out of date" : draft ? "Quick fit" : "";
    document.body.classList.toggle("out-of-date", this.#outOfDate);
  }
}

export function startStandingMark() {
  const mark = new StandingMark();
  const render = () => mark.render();
  store.onChange(render);
  fitting.onFailure(render);
  onShow.onChange(render);
}
