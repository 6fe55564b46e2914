/** Building a network by hand: handles beneath the plot, and the diagram and the weights at its side. */

/** @import {OneVariableReply} from "../../api/types.js" */
/** @import {HandBuilt, State} from "../../state/settings.js" */
/** @import {FitPlot} from "../fit/plot.js" */
import { fitting } from "../../experiment/fitting.js";
import { counted } from "../../numbers/format.js";
import { extent } from "../../numbers/ranges.js";
import { button, byId, make, rebuild } from "../../page/dom.js";
import { rangeAround } from "../../plotting/axes.js";
import { DEFAULTS } from "../../state/settings.js";
import { store } from "../../state/store.js";
import { Score, startChallenge } from "./challenge.js";
import { Handles, nodeAt } from "./handles.js";
import { currentWeights, isRamp, showWeights, weightTable } from "./weights.js";
import { wiring } from "./wiring.js";

// All of these are empirical.
const MOST_EDITED = 16;
const MOST_DRAWN = 64;
/** The width offered in place of one too great to edit. */
const EASY_WIDTH = 4;
/** A ramp makes a visible difference if it climbs the target's range this many times across the domain. */
const RAMP_CLIMBS = 8;

/** @param {number} j @param {number} position Where the node bends. @param {number} height Its outer weight. */
function moveNode(j, position, height) {
  const hand = currentWeights();
  const [b, a] = [hand.b.with(j, -hand.w[j] * position), hand.a.with(j, Number(height.toPrecision(4)))];
  store.update({ hand: { ...hand, b, a } }, "moving");
}

/** An outer weight that would make a visible difference. @param {HandBuilt} hand @param {OneVariableReply} reply */
function usualWeight(hand, { target, plot }) {
  const [[start, end], [low, high]] = [target.domain[0], extent(plot.target)];
  return (high - low || 1) * (isRamp(hand) ? RAMP_CLIMBS / (end - start) : 1);
}

/** @param {number} count */
function tooManyNote(count) {
  const narrow = () =>
    store.update({ width: EASY_WIDTH, epsilon: null, method: DEFAULTS.method, options: {}, hand: null });
  return [make("p", {}, `${counted(count, "node")} are too many to edit.`), button(`Use ${EASY_WIDTH} nodes`, narrow)];
}

function actionRow() {
  const challenge = () => fitting.shown && startChallenge(/** @type {OneVariableReply} */ (fitting.shown.reply));
  return make(
    "div",
    { className: "row wrapping" },
    button("Challenge", challenge, "primary"),
    button("Back to the method's", () => store.update({ hand: null, challenge: false })),
  );
}

export class BuilderView {
  #fitPlot;
  #diagram = make("div");
  #score = new Score();
  #handles = new Handles(moveNode, () => store.settle());
  /** The node under the pointer or in focus. It stands out in every picture. @type {number | null} */
  #highlighted = null;

  /** @param {FitPlot} fitPlot */
  constructor(fitPlot) {
    this.#fitPlot = fitPlot;
    for (const name of ["pointerover", "focusin"]) document.addEventListener(name, (event) => this.#pointAt(event));
  }

  /** @param {OneVariableReply} reply @param {State} asked */
  show(reply, asked) {
    const hand = currentWeights();
    const count = hand.w.length;
    const editable = count <= MOST_EDITED;
    rebuild(byId("view-controls"), ["builder", editable], () => (editable ? [this.#handles.element] : []));
    rebuild(byId("workshop"), count, () => [
      make("h2", {}, "The network"),
      make("p", { className: "symbol" }, "f(x) = c + Σ a·σ(wx + b)"),
      this.#diagram,
      ...(editable ? [actionRow(), this.#score.element, weightTable(count)] : tooManyNote(count)),
    ]);
    rebuild(this.#diagram, hand, () => (count <= MOST_DRAWN ? [wiring(hand)] : []));
    if (editable) {
      this.#handles.show(hand, rangeAround(reply.target.domain[0]), usualWeight(hand, reply));
      showWeights(hand);
    }
    this.#score.show(hand);
    return this.#drawHighlighted(reply, asked);
  }

  /** @param {Event} event */
  #pointAt({ target }) {
    const { shown } = fitting;
    if (store.state.view !== "build" || !shown || this.#handles.held !== null || !(target instanceof Element)) return;
    if (nodeAt(target) === this.#highlighted) return;
    this.#highlighted = nodeAt(target);
    this.#drawHighlighted(/** @type {OneVariableReply} */ (shown.reply), shown.asked);
  }

  /** @param {OneVariableReply} reply @param {State} asked */
  #drawHighlighted(reply, asked) {
    for (const element of document.querySelectorAll("[data-node]"))
      element.classList.toggle("lit", nodeAt(element) === this.#highlighted);
    return this.#fitPlot.draw(reply, asked, this.#highlighted);
  }
}
