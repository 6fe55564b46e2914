/** The card "Error against width". It fetches the curves for the reply on show, and handles pins and clicks. */

/** @import {State} from "../state/settings.js" */
/** @import {Point} from "./points.js" */
import { Latest } from "../api/latest.js";
import { fitting } from "../experiment/fitting.js";
import { onShow } from "../experiment/on-show.js";
import { appearance } from "../page/appearance.js";
import { byId } from "../page/dom.js";
import { toast } from "../page/messages.js";
import { offerSeries } from "../plotting/csv.js";
import { onClick } from "../plotting/plotly.js";
import { MOST_PINS } from "../state/settings.js";
import { store } from "../state/store.js";
import { afterLull } from "../timing.js";
import { CurveCache } from "./cache.js";
import { contentsOf, seriesOf } from "./contents.js";
import { matches, pinnedStates, toggledPins } from "./pins.js";
import { drawErrorCurve } from "./plot.js";
import { curveKey } from "./points.js";

const element = byId("curve");

/** The pinned states whose curves are not the same as this one's. @param {State} asked */
const otherPins = (asked) => pinnedStates(asked, store.state.pins).filter((pin) => !matches(pin, asked));

export class ErrorCurvePanel {
  #cache = new CurveCache();
  /** Why the last curve could not be finished, if it could not. */
  #problem = "";
  #requests = new Latest((error) => {
    this.#problem = error.message;
    this.#render();
  }, 0);
  /** The pins as last seen, to tell when they change. */
  #pins = store.state.pins;
  /** Plotly takes listeners only once it has drawn a plot. */
  #listensForClicks = false;
  /** Kept, as asking the element would lay the page out in the midst of a redraw. */
  #inSight = false;
  /** Counts the calls for a redraw, so that a finished one can tell whether another is due. */
  #changes = 0;

  /** The main plot goes first. */
  #drawSoon = afterLull(() => this.#draw());

  start() {
    byId("pin").onclick = () => {
      const pins = toggledPins(store.state);
      if (pins) store.update({ pins });
      else
        toast(`${MOST_PINS} curves are pinned, which is all that fit. Clear them, or choose one again and unpin it.`);
    };
    byId("unpin").onclick = () => store.update({ pins: [] });
    offerSeries("curve", () => this.#series());
    store.onChange(() => this.#showPins(store.state));
    fitting.onFailure(() => {
      // Settings that were refused have no curve to keep.
      byId("pin", HTMLButtonElement).disabled = fitting.failure !== null;
    });
    onShow.onChange(() => this.#refresh());
    appearance.onChange(() => this.#render(true));
    new ResizeObserver(() => {
      this.#inSight = element.offsetHeight > 0;
      this.#refresh();
    }).observe(element);
  }

  /** @param {State} state */
  #showPins(state) {
    byId("unpin").hidden = !state.pins.length;
    byId("pin").textContent = state.pins.some((pin) => matches(pin, state)) ? "Unpin" : "Pin";
    if (this.#pins !== state.pins) this.#refresh();
    this.#pins = state.pins;
  }

  /** Fetch what is missing, and draw. While the card is hidden, nothing is fetched. */
  #refresh() {
    const shown = onShow.exhibit;
    if (!shown || !this.#inSight) return;
    const wanted = [shown.asked, ...pinnedStates(shown.asked, store.state.pins)];
    this.#requests.run(String(wanted.map(curveKey)), async (signal) => {
      this.#problem = "";
      let batches = 0;
      await this.#cache.fill(wanted, signal, () => this.#render(!batches++));
      this.#render();
    });
    this.#render();
  }

  /** The first points are drawn at once. */
  #render(urgent = false) {
    element.ariaBusy = "true";
    this.#changes++;
    if (urgent) this.#draw();
    else this.#drawSoon();
  }

  #draw() {
    const [shown, cache, problem] = [onShow.exhibit, this.#cache, this.#problem];
    if (!shown || !element.offsetHeight) return;
    const pins = otherPins(shown.asked);
    const pinned = pins.map((state) => ({ state, points: cache.pointsOf(state) }));
    const contents = contentsOf(shown, cache.pointsOf(shown.asked), pinned);
    const drawing = drawErrorCurve(element, contents, { complete: cache.isComplete(shown.asked), problem });
    const busy = !problem && ![shown.asked, ...pins].every((state) => cache.isComplete(state));
    const change = this.#changes;
    drawing.then(() => {
      if (change === this.#changes) element.ariaBusy = String(busy);
    });
    if (!this.#listensForClicks) drawing.then(() => onClick(element, (width) => this.#chooseNearest(width)));
    this.#listensForClicks = true;
  }

  async #series() {
    const shown = onShow.exhibit;
    if (!shown) return [];
    const points = await this.#cache.allPointsOf(shown.asked);
    const pinned = otherPins(shown.asked).map(async (state) => ({
      state,
      points: await this.#cache.allPointsOf(state),
    }));
    return seriesOf(contentsOf(shown, points, await Promise.all(pinned)));
  }

  /** @param {number} width */
  #chooseNearest(width) {
    const distance = (/** @type {Point} */ point) => Math.abs(Math.log(point.width / width));
    const [nearest] = this.#cache.pointsOf(store.state).toSorted((a, b) => distance(a) - distance(b));
    if (nearest) store.update({ ...nearest.settings, hand: null, challenge: false });
  }
}
